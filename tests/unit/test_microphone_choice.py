"""Which source a value of `audio.device` means."""

import pytest

from yazses.desktop.sound import Source
from yazses.desktop.sound_choice import choose
from yazses.faults import YazsesError

MONITOR = Source("out.monitor", "Monitor of USB Headset", is_default=True, is_monitor=True)
BUILT_IN = Source("pci", "Built-in Audio Analog Stereo", port="Internal Microphone")
HEADSET = Source("usb", "USB Headset")
OTHER_HEADSET = Source("usb.2", "USB Headset Pro")


@pytest.mark.parametrize(
    ("device", "meant"),
    [
        ("Internal Microphone – Built-in Audio", BUILT_IN),  # As GNOME shows it.
        ("Built-in Audio Analog Stereo", BUILT_IN),  # As KDE does.
        ("internal", BUILT_IN),
        ("usb headset", HEADSET),
        ("usb.2", OTHER_HEADSET),
        ("Monitor of USB Headset", MONITOR),
        ("monitor", None),
        ("-", None),
    ],
)
def test_a_name_or_a_part_of_it_chooses(device, meant):
    assert choose([MONITOR, BUILT_IN, HEADSET, OTHER_HEADSET], device) == meant


def test_the_speakers_never_stand_in_for_a_microphone():
    assert choose([MONITOR, HEADSET, BUILT_IN], "") == choose([BUILT_IN, HEADSET], "") == BUILT_IN
    assert choose([MONITOR], "") is None
    assert choose([MONITOR], "USB Headset") is None


def test_a_name_that_fits_several_is_not_guessed_at():
    with pytest.raises(YazsesError, match="'USB Headset', 'USB Headset Pro'"):
        choose([HEADSET, OTHER_HEADSET], "headset")
