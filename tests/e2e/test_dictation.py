"""Hold the key, speak, let go."""

import json
import os
import subprocess
import time
from pathlib import Path

import numpy as np

from tests.rig import recordings
from tests.rig.desktop import BIN
from tests.rig.processes import wait_until
from tests.rig.sound import RATE, read_audio, write_wav
from tests.rig.speech import spoken, words

FIRST = "Please move the settings into their own file."
SECOND = "Then write down what changed."


def test_the_words_arrive_with_no_enter(desk):
    typed = desk.dictate(FIRST)
    assert words(typed) == words(FIRST)
    assert typed.isprintable()
    assert desk.yazses("last").stdout == f"{typed}\n"


def test_the_last_word_is_whole_when_the_key_comes_up_during_it(desk):
    recording = spoken(SECOND)
    seconds = len(read_audio(recording)) / recordings.RATE
    desk.press()
    desk.sound.start_saying(recording)
    time.sleep(seconds - 0.25)
    desk.release()
    assert words(desk.typed()) == words(SECOND)


def test_the_microphone_is_open_only_during_the_hold(desk):
    wait_until(lambda: not desk.sound.microphone_is_open(), "a closed microphone")
    desk.press()
    wait_until(desk.sound.microphone_is_open, "an open microphone")
    desk.release()
    wait_until(lambda: not desk.sound.microphone_is_open(), "a closed microphone")


def test_a_silent_press_types_nothing_and_suspects_a_muted_microphone(desk):
    desk.press()
    time.sleep(1)
    desk.release()
    assert desk.typed() == ""
    desk.notifications.wait_for("Unmute")


def test_two_quick_dictations_arrive_in_order_with_one_space(desk):
    for recording in [spoken(FIRST), spoken(SECOND)]:
        desk.press()
        desk.sound.say(recording)
        desk.release()
    typed = desk.typed()
    assert typed == f"{desk.client.last(2).text} {desk.client.last(1).text}"
    assert words(typed) == words(f"{FIRST} {SECOND}")


def test_shift_cancels_and_the_words_are_kept(desk):
    desk.press()
    desk.sound.say(spoken(SECOND))
    desk.screen.tap("Shift_L")
    desk.release()
    assert desk.typed() == ""
    assert words(desk.client.last().text) == words(SECOND)
    assert not desk.client.last().typed


def test_another_key_later_in_the_hold_is_ignored(desk):
    desk.press()
    desk.screen.tap("Pause")
    desk.sound.say(spoken(SECOND))
    desk.release()
    assert words(desk.typed()) == words(SECOND)


def test_a_shortcut_or_a_click_ends_the_hold_in_silence(desk):
    recording = spoken(SECOND)
    time.sleep(0.5)  # The cue of the test before.
    with desk.sound.recording() as speaker:
        for act in (lambda: desk.screen.tap("c"), desk.screen.click):
            desk.screen.key_down("Control_R")
            act()
            desk.sound.say(recording)
            desk.release()
    assert desk.typed() == "\x03"
    assert not speaker().any()


def test_cues_sound_and_stay_out_of_the_text_even_through_the_room(desk):
    recording = spoken(SECOND)
    desk.sound.run("pactl", "set-default-sink", "room")
    try:
        with desk.sound.recording("room.monitor") as room:
            desk.press()
            time.sleep(1)
            desk.release()
            time.sleep(1.2)
        assert desk.typed() == ""
        loud = np.flatnonzero(abs(room()) > 0.02)
        assert np.count_nonzero(np.diff(loud) > RATE / 4) == 1  # Two sounds.
        assert words(desk.dictate(recording)) == words(SECOND)
    finally:
        desk.sound.run("pactl", "set-default-sink", "speaker")


def test_text_goes_only_to_the_window_where_the_hold_began(desk):
    other = desk.screen.terminal()
    desk.screen.focus(desk.terminal)
    desk.press()
    desk.sound.say(spoken(SECOND))
    desk.screen.focus(other)
    desk.release()
    desk.notifications.wait_for("focus moved")
    assert (desk.typed(), other.settled()) == ("", "")
    assert desk.yazses("last", "--type").returncode == 0
    assert words(other.settled()) == words(SECOND)
    other.close()


def test_record_does_the_same_without_a_key_and_status_follows(desk):
    recording = spoken(SECOND)
    follower = desk.screen.start(
        BIN / "yazses", "status", "--follow", "--json", stdout=subprocess.PIPE
    )
    with follower.stdout as lines:
        states = [json.loads(next(lines))["state"]]
        for start, stop in (("start", "cancel"), ("toggle", "toggle"), ("start", "stop")):
            desk.yazses("record", start)
            desk.sound.say(recording)
            desk.yazses("record", stop)
        assert words(desk.typed()) == words(SECOND) * 2
        follower.terminate()
        states += [json.loads(line)["state"] for line in lines]
    assert (states[0], states[-1], set(states)) == ("idle", "idle", {"idle", "holding", "decoding"})


def test_the_log_is_private_and_has_no_heard_word(desk):
    desk.dictate(FIRST)
    assert desk.log_file.stat().st_mode & 0o777 == 0o600
    assert "ms after the release" in desk.yazses("logs").stdout
    assert "settings" not in desk.log_file.read_text() + desk.daemon_output()


if FOLDER := os.environ.get("SPEECH_RECORDINGS"):

    def test_recorded_speech_arrives(desk):
        clips = [clip for clip in recordings.load(Path(FOLDER) / "english") if clip.seconds < 7][
            ::6
        ]
        for clip in clips:
            desk.dictate(write_wav(desk.root / "clip.wav", clip.audio, recordings.RATE))
        reference = " ".join(clip.reference for clip in clips)
        whole = recordings.Recording("all", "", reference, np.zeros(0))
        assert recordings.word_error([whole], [desk.typed()]) < 30
