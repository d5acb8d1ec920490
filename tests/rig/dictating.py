"""What the tests of every back end share: things to type, and dictating with no hotkey."""

from functools import partial

from tests.rig.processes import wait_until
from tests.rig.speech import spoken
from yazses.actions import Stroke

ASCII = "".join(map(chr, range(33, 127)))
WORLD = "Déjà vu, Straße, ÉÑØ… 日本語 🙂"
FRENCH = "Le café est déjà fermé cet été."

KEYS = [
    (Stroke("enter"), "\r"),
    (Stroke("tab"), "\t"),
    (Stroke("space"), " "),
    (Stroke("backspace"), "\x7f"),
    (Stroke("up"), "\x1b[A"),
    (Stroke("delete"), "\x1b[3~"),
    (Stroke("page_down"), "\x1b[6~"),
    (Stroke("f5"), "\x1b[15~"),
    (Stroke("c", ("control",)), "\x03"),
    (Stroke("b", ("alt",)), "\x1bb"),
    (Stroke("tab", ("shift",)), "\x1b[Z"),
    (Stroke("left", ("control",)), "\x1b[1;5D"),
    (Stroke("escape"), "\x1b"),
    *((Stroke(character), character) for character in "[200~a"),
    (Stroke("enter"), "\r"),
    (Stroke("escape"), "\x1b"),
    *((Stroke(character), character) for character in "[201~"),
]
"""Strokes, with what a terminal makes of each."""


def send_all(keyboard, strokes):
    """As the typist does."""
    target = keyboard.focus()
    while strokes:
        strokes = strokes[keyboard.send(strokes, target).count :]


def speak(desktop, start, stop, text, speaker="af_heart"):
    """Say `text` between two actions that start and stop a hold."""
    recording = spoken(text, speaker)
    start()
    wait_until(lambda: desktop.client.status().microphone_open, desktop.daemon_output)
    desktop.sound.say(recording)
    stop()
    desktop.wait_for_state("idle")


def record(desktop, text, speaker="af_heart"):
    toggle = partial(desktop.client.record, "toggle")
    speak(desktop, toggle, toggle, text, speaker)


def missing(desktop):
    return {notice.fault for notice in desktop.client.status().missing}


def wait_for_text(terminal, text):
    wait_until(lambda: len(terminal.text) >= len(text), lambda: repr(terminal.text))
    assert terminal.settled() == text, repr(terminal.text)


def join_session(desktop, monkeypatch):
    """Let a back end in the test's own process find the rig's desktop, and no other."""
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_STATE_HOME"):
        monkeypatch.delenv(name, raising=False)
        if name in desktop.env:
            monkeypatch.setenv(name, desktop.env[name])
