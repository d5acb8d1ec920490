"""Follow the daemon's status on its socket, and show it. While hidden, no timer runs."""

from __future__ import annotations

import json
import os
import socket
import sys
import time
from typing import Any

from yazses.desktop.linux.overlay.look import Look, look_of, loudness
from yazses.desktop.linux.overlay.pill import Pill
from yazses.desktop.linux.overlay.theme import Theme
from yazses.desktop.linux.overlay.toolkit import GLib, Gtk
from yazses.desktop.linux.overlay.window import Window, require_a_safe_display

FOLLOW = {"jsonrpc": "2.0", "id": 1, "method": "follow", "params": {"live": True}}
TICK_MS = 100
SHOW_AFTER_S = 0.2
"""A shortcut such as Right Ctrl+C is over before this, so it makes nothing flash."""
REST_S = 0.3
"""Nothing is drawn for this long after a hold, as that is when the user waits for the words."""
NOTICE_S = 8
NICENESS = 10


class Overlay:
    def __init__(self, *, show_words: bool) -> None:
        self._show_words = show_words
        self._pill = Pill()
        self._window = Window(self._pill.widget)
        self._theme = Theme(self._window.widget)
        self._status: dict[str, Any] = {"state": "idle", "notice": None}
        self._shown: Look | None = None
        self._notice_until = self._still_until = 0.0
        self._is_ticking = False

    def hear(self, status: dict[str, Any]) -> None:
        before, self._status, now = self._status, status, time.monotonic()
        if status["notice"] != before["notice"]:
            self._notice_until = now + NOTICE_S
        if before["state"] == "holding" != status["state"]:
            self._still_until = now + REST_S
        if not self._is_ticking and self._wanted():
            self._is_ticking, self._still_until = True, now + SHOW_AFTER_S
            GLib.timeout_add(TICK_MS, self._tick)

    def _wanted(self) -> Look | None:
        is_fresh = time.monotonic() < self._notice_until
        return look_of(self._status, show_words=self._show_words, show_notice=is_fresh)

    def _tick(self) -> bool:
        if time.monotonic() < self._still_until:
            return True
        if not (look := self._wanted()):
            self._window.hide()
        elif look != self._shown:
            if not self._shown:
                self._theme.refresh()
            self._pill.show(look)
            self._window.show()
        self._pill.add_level(loudness(self._status["level"]))
        self._shown, self._is_ticking = look, bool(look)
        return self._is_ticking


def main() -> None:
    path, task = sys.argv[1:]
    require_a_safe_display()
    if task == "check":
        return
    os.nice(NICENESS)
    overlay, unread = Overlay(show_words=task == "words"), bytearray()

    def read(*_: object) -> bool:
        if not (data := daemon.recv(1 << 16)):
            Gtk.main_quit()
        *lines, unread[:] = (unread + data).split(b"\n")
        for line in lines:
            overlay.hear(json.loads(line)["params"])
        return True

    # GTK would only print an error and go on, with a stale window. The daemon starts a new process.
    def fail(*error: Any) -> None:
        sys.__excepthook__(*error)
        os._exit(1)

    sys.excepthook = fail
    with socket.socket(socket.AF_UNIX) as daemon:
        daemon.connect(path)
        daemon.sendall(json.dumps(FOLLOW).encode() + b"\n")
        GLib.io_add_watch(daemon.fileno(), GLib.PRIORITY_DEFAULT, GLib.IO_IN | GLib.IO_HUP, read)
        Gtk.main()
