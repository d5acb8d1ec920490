"""Follow the daemon's status on its socket, and show it."""

from __future__ import annotations

import json
import os
import socket
import sys
from collections.abc import Callable
from typing import Any

from yazses.desktop.linux.overlay.pill import Pill
from yazses.desktop.linux.overlay.theme import Theme
from yazses.desktop.linux.overlay.toolkit import GLib, Gtk
from yazses.desktop.linux.overlay.window import Window, require_a_safe_display
from yazses.desktop.overlay.look import Look
from yazses.desktop.overlay.timing import Overlay

FOLLOW = {"jsonrpc": "2.0", "id": 1, "method": "follow", "params": {"live": True}}
NICENESS = 10


class View:
    def __init__(self) -> None:
        self._pill = Pill()
        self._window = Window(self._pill.widget)
        self._theme = Theme(self._window.widget)

    def show(self, look: Look, *, was_hidden: bool) -> None:
        if was_hidden:
            self._theme.refresh()
        self._pill.show(look)
        self._window.show()

    def hide(self) -> None:
        self._window.hide()

    def add_level(self, loudness: float) -> None:
        self._pill.add_level(loudness)

    def repeat(self, milliseconds: int, tick: Callable[[], bool]) -> None:
        GLib.timeout_add(milliseconds, tick)


def main() -> None:
    path, task = sys.argv[1:]
    require_a_safe_display()
    if task == "check":
        return
    os.nice(NICENESS)
    overlay, unread = Overlay(View(), show_words=task == "words"), bytearray()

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
