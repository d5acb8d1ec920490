"""The right microphone is recorded, and never the speakers, on each real sound server."""

import json
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.rig.desktop import Desktop
from tests.rig.dictating import missing
from tests.rig.pipewire import BarePipeWire, PipeWire
from tests.rig.processes import wait_until
from tests.rig.sound import MICROPHONE, SoundServer
from tests.rig.speech import spoken, words
from yazses.desktop.linux.sound import pipewire
from yazses.faults import Fault

SAID = "Then write down what changed."
BROADCAST = "Please move the settings."
WEBCAM = "HD Pro Webcam C920 Analog Stereo"


@pytest.fixture(params=[PipeWire, BarePipeWire, SoundServer], ids=lambda kind: kind.__name__)
def desk(request):
    spoken(SAID), spoken(BROADCAST)
    with Desktop(request.param) as desktop:
        yield desktop.up()


def listed(desk, **variables):
    rows = json.loads(desk.yazses("microphones", "--json", **variables).stdout)
    return {row["name"]: row["chosen"] for row in rows}


def assert_dictation_works(desk):
    wait_until(lambda: not missing(desk), desk.daemon_output)
    desk.terminal.clear()
    assert words(desk.dictate(SAID)) == words(SAID)


def test_with_the_microphone_unplugged_the_speakers_are_not_recorded(desk):
    desk.start_daemon().press()
    desk.sound.say(spoken(SAID))
    time.sleep(0.5)  # The last word is still on its way.
    desk.sound.unplug()
    desk.sound.say(spoken(BROADCAST), "speaker")
    desk.release()
    assert words(desk.typed()) == words(SAID)
    desk.notifications.wait_for(Fault.NO_MICROPHONE.value)

    desk.terminal.clear()
    desk.screen.key_down("Control_R")
    desk.sound.say(spoken(BROADCAST), "speaker")
    desk.release()
    assert (desk.typed(), missing(desk)) == ("", {"no_microphone"})
    refused = desk.yazses("microphones")
    assert (refused.returncode, "No microphone" in refused.stderr) == (1, True)

    desk.sound.plug()
    assert_dictation_works(desk)


def test_a_microphone_is_listed_and_chosen_by_the_name_that_the_desktop_shows(desk):
    desk.sound.plug("cam", WEBCAM, "study")
    desk.sound.make_default("mic")
    assert listed(desk) == {MICROPHONE: True, WEBCAM: False}
    assert listed(desk, YAZSES_AUDIO_DEVICE="pipewire") == {MICROPHONE: True, WEBCAM: False}
    assert f"* {WEBCAM}\n" in desk.yazses("microphones", YAZSES_AUDIO_DEVICE="c920").stdout

    desk.start_daemon(audio_device=WEBCAM).press()
    other = desk.sound.start_saying(spoken(BROADCAST))
    desk.sound.say(spoken(SAID), "study")
    other.wait()
    desk.release()
    assert words(desk.typed()) == words(SAID)

    desk.sound.unplug("cam")  # No other microphone stands in for the chosen one.
    desk.screen.key_down("Control_R")
    desk.notifications.wait_for(Fault.NO_MICROPHONE.value)
    assert not desk.sound.microphone_is_open()


def test_the_pre_roll_follows_the_default_microphone(desk):
    desk.start_daemon(audio_preroll_ms=500)
    wait_until(desk.sound.microphone_is_open, "an open microphone")
    desk.sound.plug("cam", WEBCAM, "study")
    desk.sound.make_default("cam")
    wait_until(lambda: desk.sound.microphone_is_open("cam"), desk.daemon_output)
    assert not desk.sound.microphone_is_open()


@pytest.mark.parametrize("desk", [BarePipeWire], indirect=True)
def test_the_microphone_is_found_while_other_programs_come_and_go(desk, monkeypatch):
    monkeypatch.setenv("XDG_RUNTIME_DIR", desk.env["XDG_RUNTIME_DIR"])
    with ThreadPoolExecutor(3) as pool:  # Each look is itself such a program.
        looks = [pool.submit(pipewire.sources) for _ in range(150)]
    assert [[source.name for source in look.result()] for look in looks] == [[MICROPHONE]] * 150


def test_cues_are_heard(desk):
    desk.start_daemon()
    with desk.sound.recording() as heard:
        desk.press()
        wait_until(lambda: np.abs(heard()).max() > 0.05, desk.daemon_output)


@pytest.mark.parametrize("desk", [PipeWire, BarePipeWire], indirect=True)
def test_the_daemon_recovers_however_pipewire_stops_during_a_hold(desk):
    desk.start_daemon()
    for way in (signal.SIGTERM, signal.SIGKILL, signal.SIGSTOP):
        desk.press()
        desk.sound.server.send_signal(way)
        wait_until(lambda: missing(desk), desk.daemon_output)
        desk.release()
        desk.sound.server.kill()
        desk.sound.stop()
        desk.sound.up()
        wait_until(lambda: not missing(desk), desk.daemon_output)
    assert_dictation_works(desk)


def add_card(desktop, name):
    """No card can be had here, so an ALSA device that leads to the rig's microphone stands in."""
    server = desktop.env["PULSE_SERVER"]
    card = f'pcm.!{name} {{ type pulse server "{server}" }}\n'
    (desktop.root / "asound.conf").write_text(card + "pcm.default { type pulse }\n")


def test_with_no_sound_server_the_card_is_used(own):
    add_card(own, "default")
    own.programs.env = own.env | {"PULSE_SERVER": f"unix:{own.root}/nothing"}
    with own.start_daemon().sound.recording() as heard:
        assert_dictation_works(own)
        assert np.abs(heard()).max() > 0.05


@pytest.mark.parametrize("device", ["studio", "0"])
def test_a_card_can_still_be_chosen_by_portaudios_name_or_number(own, device):
    add_card(own, "studio")
    assert_dictation_works(own.start_daemon(audio_device=device))
