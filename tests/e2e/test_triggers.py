"""Chords, Caps Lock, mouse buttons and pedals on X11, each learnt with no restart."""

import subprocess
import time

import pytest
from Xlib import X

from tests.rig.desktop import BIN
from tests.rig.processes import wait_until
from tests.rig.speech import spoken, words

SAID = "Then write down what changed."
CTRL, ALT, SPACE, CAPS_LOCK, RIGHT_CTRL, B = 37, 64, 65, 66, 105, 56


def move(desktop, codes, *, down):
    """A negative code is a mouse's button."""
    for code in codes:
        kinds = (X.ButtonRelease, X.ButtonPress) if code < 0 else (X.KeyRelease, X.KeyPress)
        desktop.screen.display.xtest_fake_input(kinds[down], abs(code))
    desktop.screen.display.sync()


def learn(desktop, codes):
    command = BIN / "yazses", "config", "hotkey"
    learner = desktop.screen.start(*command, stderr=subprocess.PIPE, text=True)
    assert "Press the key" in learner.stderr.readline()
    move(desktop, codes, down=True)
    move(desktop, codes, down=False)
    return learner.communicate()[1]


def dictate(desktop, codes):
    recording = spoken(SAID)
    move(desktop, codes, down=True)
    desktop.wait_for_state("holding")
    wait_until(lambda: desktop.client.status().microphone_open, "an open microphone")
    desktop.sound.say(recording)
    move(desktop, codes, down=False)
    return desktop.typed()


def is_locked(desktop):
    return bool(desktop.screen.display.screen().root.query_pointer().mask & X.LockMask)


@pytest.mark.parametrize(
    ("name", "codes"),
    [
        ("caps_lock", [CAPS_LOCK]),
        ("mouse_back", [-8]),
        ("f24", [202]),
        ("code_149", [157]),
        ("ctrl+alt+space", [CTRL, ALT, SPACE]),
    ],
)
def test_a_trigger_is_learnt_and_dictates_and_the_terminal_gets_only_the_words(desk, name, codes):
    assert f'hotkey.key is now "{name}"' in learn(desk, codes)
    desk.typed()
    desk.terminal.clear()
    assert dictate(desk, codes) == desk.client.last().text
    assert (words(desk.terminal.text), is_locked(desk)) == (words(SAID), False)
    if len(codes) > 1:  # Its modifiers do not count as typing, so the text is continued.
        assert words(dictate(desk, codes)) == words(SAID) * 2


def test_a_key_that_types_is_refused_with_advice(desk):
    before = desk.client.status().hotkey
    assert "You pressed b." in (told := learn(desk, [B])) and "F13" in told
    assert desk.client.status().hotkey == before


def test_a_remapped_keyboard_is_followed(desk):
    def starts_a_hold(code):
        move(desk, [code], down=True)
        time.sleep(0.15)
        state = desk.client.status().state
        move(desk, [code], down=False)
        desk.wait_for_state("idle")
        return state == "holding"

    desk.yazses("config", "set", "hotkey.key", "left_ctrl")
    wait_until(lambda: starts_a_hold(CTRL), "the usual key")
    desk.screen.set_layout("-option", "ctrl:swapcaps")
    wait_until(lambda: starts_a_hold(CAPS_LOCK), "the key that is now Left Ctrl")
    assert not starts_a_hold(CTRL)
    assert words(dictate(desk, [CAPS_LOCK])) == words(SAID)
