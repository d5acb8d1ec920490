"""Dictation into foot under a real, headless sway."""

import contextlib
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.rig import dictating
from tests.rig.desktop import Desktop
from tests.rig.dictating import ASCII, FRENCH, KEYS, WORLD, missing, wait_for_text
from tests.rig.locking import swaylock
from tests.rig.processes import wait_until
from tests.rig.wayland import Sway
from yazses.actions import Stroke
from yazses.client import YazsesError
from yazses.desktop.linux.wayland.keyboard import CHUNK, WlrootsKeyboard
from yazses.desktop.watcher import UserKeys

BINDINGS = Path(__file__).parents[2] / "packaging/desktops/sway.conf"


@pytest.fixture(scope="module")
def session():
    with Desktop() as desktop, Sway(desktop) as sway:
        desktop.sound.up()
        desktop.notifications.up()
        desktop.sway = sway.up()
        desktop.terminal = sway.terminal(application="Foot")
        yield desktop.start_daemon(stt_language="fr", hotkey_backend="none")


@pytest.fixture
def desk(session):
    """A new window, so that the next text continues nothing."""
    session.terminal = session.sway.terminal(application="Foot")
    return session


def test_speech_reaches_foot_with_its_accents(desk):
    assert not missing(desk)
    dictating.record(desk, FRENCH, "ff_siwis")
    assert "déjà" in desk.client.last().text
    wait_for_text(desk.terminal, desk.client.last().text)


def test_any_character_arrives_even_more_than_the_keymap_has_room_for(desk):
    text = ASCII + WORLD + "".join(map(chr, range(0x4E00, 0x4F00))) + ASCII * 20
    desk.client.inject(text)
    wait_for_text(desk.terminal, text)


def test_a_held_control_key_makes_no_control_characters(desk):
    control = desk.sway.hold("-M ctrl -k a", "-m ctrl")
    wait_for_text(desk.terminal, "\x01")
    desk.client.inject("jam")
    control.stdin.close()
    wait_for_text(desk.terminal, "\x01jam")


def test_words_do_not_follow_the_focus(desk):
    others = []

    def move_and_stop():
        others.append(desk.sway.terminal())
        desk.client.record("stop")

    dictating.speak(desk, lambda: desk.client.record("start"), move_and_stop, FRENCH, "ff_siwis")
    desk.notifications.wait_for("focus moved")
    assert (desk.terminal.settled(), others[0].settled()) == ("", "")


def test_swaylock_gets_nothing_of_a_hold_and_the_words_are_kept(desk):
    with swaylock(desk) as keys:
        dictating.record(desk, FRENCH, "ff_siwis")
        assert desk.client.status().notice.fault == "screen_locked"
        for typing in (lambda: desk.client.last(type=True), lambda: desk.client.inject("x")):
            with pytest.raises(YazsesError, match="locked"):
                typing()
        assert keys() == 0
    last = desk.client.last()
    assert ("déjà" in last.text, last.typed, desk.terminal.settled()) == (True, False, "")
    desk.client.last(type=True)
    wait_for_text(desk.terminal, last.text)


def test_a_lock_during_the_hold_stops_the_words(desk):
    counts = []
    with contextlib.ExitStack() as lock:

        def lock_and_stop():
            counts.append(lock.enter_context(swaylock(desk)))
            desk.client.record("stop")

        dictating.speak(
            desk, lambda: desk.client.record("start"), lock_and_stop, FRENCH, "ff_siwis"
        )
        assert (desk.client.status().notice.fault, counts[0]()) == ("screen_locked", 0)
    assert ("déjà" in desk.client.last().text, desk.terminal.settled()) == (True, "")


def test_a_lock_stops_a_burst(desk):
    with ThreadPoolExecutor() as pool:
        typing = pool.submit(desk.client.inject, "x" * 100_000)
        wait_until(lambda: desk.terminal.text, "the burst to begin")
        with swaylock(desk) as keys:
            assert typing.exception().code == "screen_locked"
            assert keys() <= 2 * CHUNK  # One chunk may have been on its way.


def test_named_keys_and_the_application(desk, monkeypatch):
    dictating.join_session(desk, monkeypatch)
    with contextlib.closing(WlrootsKeyboard(UserKeys())) as keyboard:
        assert (keyboard.sees_focus, keyboard.focus().application) == (True, "foot")
        dictating.send_all(keyboard, [stroke for stroke, _ in KEYS] + [Stroke("é")])
    wait_for_text(desk.terminal, "".join(sent for _, sent in KEYS) + "é")


def test_the_packaged_bindings_fire_at_press_and_release(bare):
    with Sway(bare) as sway:
        # sway may run as another user than the daemon, so the commands only leave a note.
        sway.up(
            re.sub(
                r"exec yazses (.*)", r"exec echo \1 >>$XDG_RUNTIME_DIR/ran", BINDINGS.read_text()
            )
        )
        ran = Path(bare.env["SWAYSOCK"]).with_name("ran")
        sway.terminal()
        key = sway.hold("-P F9", "-p F9")
        wait_until(lambda: ran.exists() and "record start" in ran.read_text(), "the press")
        key.stdin.close()
        wait_until(lambda: ran.read_text().endswith("record start\nrecord stop\n"), ran.read_text)


def test_the_compositor_comes_late_and_goes_away(bare):
    bare.start_daemon(hotkey_backend="none")
    assert "no_display" in missing(bare)
    with Sway(bare) as sway:
        for _ in range(2):
            terminal = sway.up().terminal()
            bare.yazses("start")  # It hands over WAYLAND_DISPLAY.
            bare.client.inject(WORLD)
            wait_for_text(terminal, WORLD)
            sway.stop()
            wait_until(lambda: "no_display" in missing(bare), bare.daemon_output)
    assert "Traceback" not in bare.daemon_output()
