import pytest
from evdev.ecodes import BTN_LEFT, BTN_TOUCH, KEY_A, KEY_F9, KEY_LEFTSHIFT, KEY_RIGHTCTRL

from yazses.config.schema import Hotkey
from yazses.desktop.keyboard import hotkeys
from yazses.desktop.linux.kernel.presses import Presses


@pytest.mark.parametrize(
    ("events", "reported"),
    [
        ([("a", KEY_RIGHTCTRL, value, 0) for value in (1, 2, 2, 0)], "HOTKEY_DOWN HOTKEY_UP"),
        (
            [("a", KEY_RIGHTCTRL, 1, 0), ("b", KEY_RIGHTCTRL, 1, 0), ("a", KEY_RIGHTCTRL, 0, 0)],
            "HOTKEY_DOWN",
        ),
        ([("a", KEY_RIGHTCTRL, 0, 0)], ""),
        ([("a", KEY_F9, 1, 0), ("a", KEY_F9, 0, 0)], "COMMAND_KEY_DOWN COMMAND_KEY_UP"),
        ([("a", KEY_A, value, 0) for value in (1, 2, 0)], "OTHER"),
        ([("a", KEY_LEFTSHIFT, 1, 0), ("mouse", BTN_LEFT, 1, 0)], "SHIFT OTHER"),
        ([("pad", BTN_TOUCH, 1, 5.0), ("pad", BTN_TOUCH, 0, 5.1)], "OTHER"),
        ([("pad", BTN_TOUCH, 1, 5.0), ("pad", BTN_TOUCH, 0, 6.0)], ""),
    ],
)
def test_what_is_reported(events, reported):
    seen = []
    presses = Presses(hotkeys(Hotkey(command_key="f9")), seen.append)
    for event in events:
        presses.key(*event)
    assert [happened.name for happened in seen] == reported.split()
