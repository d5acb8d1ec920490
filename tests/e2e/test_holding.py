"""Other ways to hold, and holds that run long."""

import time

import pytest
from Xlib import X

from tests.rig.dictating import wait_for_text
from tests.rig.processes import wait_until
from tests.rig.speech import spoken, words

SAID = "Then write down what changed."


def double_tap(desktop):
    desktop.screen.tap("Control_R")
    desktop.screen.tap("Control_R")
    desktop.wait_for_state("holding")
    time.sleep(0.2)


def test_a_repeating_key_holds_and_does_not_reach_the_terminal(own):
    recording = spoken(SAID)
    own.start_daemon(hotkey_key="f9")
    own.press("F9")
    player = own.sound.start_saying(recording)
    time.sleep(1)  # The server's own auto-repeat has begun. VNC repeats like this instead:
    own.screen.key_up("F9")
    own.screen.key_down("F9")
    player.wait()
    own.release("F9")
    time.sleep(0.1)
    assert words(own.typed()) == words(SAID)
    assert own.client.last().text == own.terminal.text


def move(desktop, kind, keycode):
    desktop.screen.display.xtest_fake_input(kind, keycode)
    desktop.screen.display.sync()


@pytest.mark.parametrize(("key", "keycode"), [("f13", 191), ("f19", 197), ("f20", 198)])
def test_a_function_key_that_the_layout_calls_something_else(own, key, keycode):
    recording = spoken(SAID)
    own.start_daemon(hotkey_key=key)
    needs_every_spare_key = "".join(map(chr, range(0x4E00, 0x4E00 + 100)))
    keysyms = own.screen.display.get_keyboard_mapping(keycode, 1)[0][:2]
    own.client.inject(needs_every_spare_key)
    wait_for_text(own.terminal, needs_every_spare_key)
    assert own.screen.display.get_keyboard_mapping(keycode, 1)[0][:2] == keysyms
    own.terminal.clear()

    move(own, X.KeyPress, keycode)
    own.wait_for_state("holding")
    time.sleep(0.35)
    wait_until(lambda: own.client.status().microphone_open, "an open microphone")
    own.sound.say(recording)
    move(own, X.KeyRelease, keycode)
    time.sleep(0.1)
    assert words(own.typed()) == words(SAID)


def test_latching_and_the_time_limit(own):
    recording = spoken(SAID)
    own.start_daemon(hotkey_latch="true", audio_max_record_seconds=4)

    double_tap(own)
    own.sound.say(recording)
    own.screen.tap("Control_R")
    assert words(own.typed()) == words(SAID)

    own.terminal.clear()
    double_tap(own)
    own.sound.say(recording)
    own.notifications.wait_for("Hands-free recording hit its time limit")
    assert own.typed() == ""
    assert words(own.client.last().text) == words(SAID)
    assert not own.client.last().typed

    own.press()
    own.sound.say(recording)
    own.notifications.wait_for("max_record_seconds")
    own.release()
    assert words(own.typed()) == words(SAID)


def test_pre_roll_keeps_the_words_from_before_the_press(own):
    recording = spoken(SAID)
    own.start_daemon(audio_preroll_ms=1500)
    wait_until(own.sound.microphone_is_open, "an open microphone")
    player = own.sound.start_saying(recording)
    time.sleep(0.8)
    own.press()
    player.wait()
    own.release()
    assert words(own.typed()) == words(SAID)
