"""Music pauses during a hold, by setting."""

import time

from tests.rig.players import Player
from tests.rig.processes import wait_until
from tests.rig.speech import spoken, words

SAID = "Then write down what changed."


def test_only_what_was_playing_pauses_and_only_what_is_still_paused_resumes(desk):
    Player(desk, "a_hung_one", None)
    playing, stopped = (Player(desk, name, "Playing") for name in ("playing", "stopped"))
    resting, recording = Player(desk, "resting", "Paused"), spoken(SAID)
    desk.dictate(recording)
    assert desk.yazses("config", "set", "audio.pause_music", "true").returncode == 0
    desk.screen.tap("Control_R")
    time.sleep(1)
    assert playing.calls == []

    desk.press()
    wait_until(lambda: playing.status == stopped.status == "Paused", "the music to pause")
    stopped.status = "Stopped"
    desk.sound.say(recording)
    assert playing.status == "Paused"
    desk.release()
    assert words(desk.typed()) == words(SAID) * 2
    wait_until(lambda: playing.status == "Playing", "the music to resume")

    desk.press()
    wait_until(lambda: playing.status == "Paused", "the music to pause")
    desk.programs.stop()
    assert (playing.calls, stopped.calls, resting.calls) == (["Pause", "Play"] * 2, ["Pause"], [])
