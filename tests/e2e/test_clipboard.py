"""Pasting as the last resort, on Wayland and on X11. The old clipboard always comes back."""

import os
import signal
import subprocess

import pytest

from tests.rig import dictating
from tests.rig.desktop import Desktop
from tests.rig.dictating import KEYS, WORLD, wait_for_text
from tests.rig.processes import wait_until
from tests.rig.wayland import Sway
from yazses.actions import Stroke
from yazses.config.schema import Injection, Settings
from yazses.desktop.linux.backends import open_keyboard
from yazses.desktop.linux.pasting import Pasting
from yazses.desktop.linux.wayland.keyboard import WlrootsKeyboard
from yazses.desktop.watcher import UserKeys

PICTURE = os.urandom(1_500_000)
"""More than a pipe holds, and than X11 passes in one piece."""


@pytest.fixture(scope="module")
def session():
    with Desktop() as desktop, Sway(desktop) as sway:
        desktop.sway = sway.up()
        yield desktop.start_daemon(injection_backend="clipboard", hotkey_backend="none")


@pytest.fixture
def desk(session):
    session.terminal = session.sway.terminal()
    session.sway.copy(PICTURE, "image/png")
    session.sway.copy(b"selected", "text/plain", "--primary")
    return session


def wait_for_the_old_clipboard(sway):
    wait_until(lambda: sway.pasted("image/png") == PICTURE, "the clipboard")
    wait_until(lambda: sway.pasted("text/plain", "--primary") == b"selected", "the selection")


def test_text_is_pasted_although_a_clipboard_manager_reads_it_first(desk):
    manager = desk.sway.start("wl-paste", "--watch", "wc", "-c")
    desk.client.inject(WORLD * 20)
    wait_for_text(desk.terminal, WORLD * 20)
    wait_for_the_old_clipboard(desk.sway)
    manager.terminate()


def test_a_slow_window_gets_the_words_and_not_the_old_clipboard(desk):
    desk.terminal.process.send_signal(signal.SIGSTOP)
    failed = desk.yazses("inject", WORLD)
    desk.terminal.process.send_signal(signal.SIGCONT)
    assert failed.returncode == 1
    wait_for_text(desk.terminal, WORLD)
    wait_for_the_old_clipboard(desk.sway)


def test_keys_and_bracketed_text_are_never_pasted(desk, monkeypatch):
    dictating.join_session(desk, monkeypatch)
    desk.terminal.close()
    terminal = desk.sway.terminal()
    settings = Settings(injection=Injection(backend="clipboard"))
    keyboard = open_keyboard(settings, lambda _: None, UserKeys())
    dictating.send_all(keyboard, [stroke for stroke, _ in KEYS])
    keyboard.close()
    wait_for_text(terminal, "".join(sent for _, sent in KEYS))
    wait_for_the_old_clipboard(desk.sway)  # A loan would have died with the keyboard.


def test_a_bracket_that_the_layout_cannot_type_is_pasted_whole(desk, monkeypatch):
    def only_ascii(strokes):
        return [stroke.key.isascii() for stroke in strokes]

    dictating.join_session(desk, monkeypatch)
    keyboard = Pasting(WlrootsKeyboard(UserKeys()), only_ascii, UserKeys(), always=False)
    spelled = "\x1b[200~déjà\x1b[201~ vu é"
    dictating.send_all(keyboard, [Stroke({"\x1b": "escape"}.get(key, key)) for key in spelled])
    keyboard.close()
    wait_for_text(desk.terminal, "déjà vu é")  # This terminal's program asked for no brackets.


def test_on_x11(own):
    xclip = "xclip", "-selection", "clipboard", "-target", "image/png"
    (file := own.root / "picture").write_bytes(PICTURE)

    def restored():
        return subprocess.run([*xclip, "-out"], env=own.env, capture_output=True).stdout == PICTURE

    owner = own.screen.start(*xclip, "-quiet", file)
    wait_until(restored, "xclip")
    own.start_daemon(injection_backend="clipboard").client.inject(WORLD)
    wait_for_text(own.terminal, WORLD)
    owner.wait(10)  # It ends when it loses the clipboard.
    wait_until(restored, "the old clipboard")
