"""No word and no key reaches a lock screen. `test_sway.py` has swaylock."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from Xlib import X

from tests.rig import dictating
from tests.rig.locking import ScreenSaver, x11_locker
from tests.rig.processes import wait_until
from tests.rig.speech import words
from yazses.actions import LOCK_SCREEN
from yazses.client import YazsesError
from yazses.config.schema import Injection
from yazses.desktop.keyboard import Obstacle
from yazses.desktop.linux.surroundings import Surroundings
from yazses.desktop.linux.x11.keyboard import X11Keyboard
from yazses.desktop.watcher import UserKeys

SAID = "Then write down what changed."
I3LOCK = "i3lock", "--nofork"
XSECURELOCK = "env", "XSECURELOCK_SAVER=saver_blank", "xsecurelock"


@contextlib.contextmanager
def grabbing(desk, *, pointer, size=(200, 100)):
    """As a menu does, or with only the keyboard, as a key binding does while its key is down."""
    display = desk.screen.display
    window = display.screen().root.create_window(
        0, 0, *size, 0, X.CopyFromParent, override_redirect=True
    )
    window.map()
    modes = X.GrabModeAsync, X.GrabModeAsync
    assert window.grab_keyboard(False, *modes, X.CurrentTime) == X.GrabSuccess
    if pointer:
        assert window.grab_pointer(False, 0, *modes, X.NONE, X.NONE, X.CurrentTime) == X.GrabSuccess
    try:
        yield window
    finally:
        window.destroy()
        display.sync()


def test_a_hold_begun_under_i3lock_types_nothing_even_after_the_unlock(desk):
    with contextlib.ExitStack() as lock:
        lock.enter_context(x11_locker(desk, *I3LOCK))

        def unlock_and_release():
            lock.close()
            desk.release()

        dictating.speak(desk, desk.press, unlock_and_release, SAID)
    desk.notifications.wait_for("locked")
    last = desk.client.last()
    assert (words(last.text), last.typed, desk.typed()) == (words(SAID), False, "")
    desk.client.last(type=True)
    assert desk.typed() == last.text


@pytest.mark.parametrize("locker", [I3LOCK, XSECURELOCK], ids=["i3lock", "xsecurelock"])
def test_a_lock_stops_a_burst_and_refuses_the_next(desk, locker):
    with ThreadPoolExecutor() as pool:
        typing = pool.submit(desk.client.inject, "x" * 100_000)
        wait_until(lambda: desk.terminal.text, "the burst to begin")
        desk.screen.key_down("Alt_L")  # The burst waits, so it cannot end before the lock.
        with x11_locker(desk, *locker):
            desk.screen.key_up("Alt_L")
            assert typing.exception().code == "screen_locked"
            with pytest.raises(YazsesError, match="locked"):
                desk.client.inject("secret")
    desk.typed()
    desk.terminal.clear()
    desk.client.inject("Back.")
    assert desk.typed() == "Back."


def test_a_binding_a_menu_and_a_window_managers_frame_are_no_lock_screen(desk, monkeypatch):
    dictating.join_session(desk, monkeypatch)
    with contextlib.closing(X11Keyboard({}, lambda _: None)) as keyboard:
        terminal = keyboard.focus()
        with grabbing(desk, pointer=False, size=(800, 600)):
            assert keyboard.focus() == terminal
        with grabbing(desk, pointer=True):
            assert keyboard.focus() not in (terminal, LOCK_SCREEN)
            desk.client.inject("Into the menu.")
        with grabbing(desk, pointer=True, size=(800, 600)) as frame:
            assert keyboard.focus() == LOCK_SCREEN
            state = desk.screen.display.get_atom("WM_STATE")
            frame.create_window(0, 0, 9, 9, 0, 0).change_property(state, state, 32, [1, 0])
            desk.screen.display.sync()
            assert keyboard.focus() != LOCK_SCREEN


def test_gnome_on_x11_locks_with_a_grab_and_no_window(bare, monkeypatch):
    bare.screen.up()
    bare.notifications.up()
    dictating.join_session(bare, monkeypatch)
    ScreenSaver(bare, *ScreenSaver.GNOME).active = True
    keyboard = X11Keyboard({}, lambda _: None)
    with contextlib.closing(keyboard), grabbing(bare, pointer=True):
        assert keyboard.focus() == LOCK_SCREEN


@pytest.mark.parametrize("service", [ScreenSaver.GNOME, ScreenSaver.KDE], ids=["gnome", "kde"])
def test_uinput_and_the_portal_learn_of_the_desktops_lock(bare, monkeypatch, service):
    bare.notifications.up()
    dictating.join_session(bare, monkeypatch)
    with contextlib.closing(Surroundings(Injection(layout="us"), UserKeys())) as around:
        window = around.focus()
        saver = ScreenSaver(bare, *service)
        for saver.active in (None, False):
            assert around.focus() == window != LOCK_SCREEN and not around.obstacle(window)
        saver.active = True
        wait_until(lambda: around.obstacle(window) is Obstacle.FOCUS_MOVED, "the lock to show")
        assert around.focus() == LOCK_SCREEN
        saver.active = False
        assert around.focus() == window
