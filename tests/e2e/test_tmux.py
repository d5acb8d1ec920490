"""Dictation into a tmux pane, with no display at all."""

import pytest

from tests.rig import dictating
from tests.rig.desktop import Desktop
from tests.rig.dictating import ASCII, FRENCH, KEYS, WORLD, missing, wait_for_text
from tests.rig.tmux import Tmux
from yazses.actions import MODIFIERS, NAMED_KEYS, Stroke
from yazses.client import YazsesError
from yazses.config.schema import Injection
from yazses.desktop.keyboard import Obstacle, Sent
from yazses.desktop.linux.tmux.keyboard import TmuxKeyboard


@pytest.fixture(scope="module")
def desk():
    with Desktop() as desktop, Tmux(desktop) as desktop.tmux:
        desktop.sound.up()
        yield desktop


def keyboard_for(desk, pane=""):
    return TmuxKeyboard(Injection(tmux_pane=pane, tmux_socket=str(desk.tmux.socket)))


def test_speech_reaches_the_chosen_pane_with_its_accents_and_no_other(desk):
    chosen, active = desk.tmux.pane(), desk.tmux.pane()
    where = {"injection_tmux_socket": desk.tmux.socket, "injection_tmux_pane": chosen.window}
    desk.start_daemon(stt_language="fr", hotkey_backend="none", **where)
    assert not missing(desk)
    dictating.record(desk, FRENCH, "ff_siwis")
    heard = desk.client.last().text
    assert "déjà" in heard
    wait_for_text(chosen, heard)

    desk.tmux.tmux("copy-mode", "-t", chosen.window)
    desk.client.inject(text := f" {ASCII} {WORLD} ; kill-server #{{pid}}")
    wait_for_text(chosen, heard + text)

    desk.tmux.tmux("kill-pane", "-t", chosen.window)
    assert "tmux pane cannot be reached" in desk.yazses("inject", "lost").stderr
    assert active.settled() == ""


def test_named_keys(desk):
    pane = desk.tmux.pane()
    keys = [*KEYS, (Stroke("enter", ("shift",)), "\x1b[13;2u")]
    dictating.send_all(keyboard_for(desk), [stroke for stroke, _ in keys])
    wait_for_text(pane, "".join(sent for _, sent in keys))


def test_no_key_is_typed_as_its_name(desk):
    pane = desk.tmux.pane()
    chords = [(), *((name,) for name in MODIFIERS if name != "super"), ("control", "shift")]
    strokes = [Stroke(key, chord) for key in (*NAMED_KEYS, ";", "é") for chord in chords]
    dictating.send_all(keyboard_for(desk), strokes)
    assert pane.settled() and "-" not in pane.text and "Page" not in pane.text


def test_with_no_pane_chosen_words_go_only_to_the_one_that_was_active(desk):
    first, keyboard = desk.tmux.pane(), keyboard_for(desk)
    target = keyboard.focus()
    assert (keyboard.send([Stroke("a")], target), target.application) == (Sent(1), "tmux")
    second = desk.tmux.pane()
    assert keyboard.send([Stroke("b")], target) == Sent(0, Obstacle.FOCUS_MOVED)
    assert (first.settled(), second.settled()) == ("a", "")


def test_a_pane_that_repeats_its_keys_in_others_is_refused(desk):
    pane = desk.tmux.pane()
    desk.tmux.tmux("set-option", "-w", "-t", pane.window, "synchronize-panes", "on")
    with pytest.raises(YazsesError, match="synchronized"):
        keyboard_for(desk, pane.window)
