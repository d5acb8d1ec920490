"""Watch the user's keys and clicks through X11's RECORD extension, by way of pynput.

Importing this module needs a display, as importing pynput does.
"""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Collection
from typing import Any

from pynput import keyboard
from Xlib import X
from Xlib.error import ConnectionClosedError

from yazses.desktop.keyboard import Input, OnInput

REPEAT_GAP_S = 0.02
"""VNC servers and virtual machines repeat a key as a release and a press with no gap between."""
ECHO_EXPIRES_S = 5.0
SCROLL_BUTTONS = range(4, 8)


class Listener(keyboard.Listener):  # type: ignore[misc]
    """pynput's callbacks give keysyms from a stale keymap, so this reads its raw events."""

    _EVENTS = (X.KeyPress, X.ButtonPress)  # A range: it takes in KeyRelease.

    def __init__(
        self, hotkeys: Collection[int], shifts: Collection[int], repeats: bool, on_input: OnInput
    ) -> None:
        super().__init__()
        self._hotkeys, self._shifts, self._repeats = hotkeys, shifts, repeats
        self._on_input = on_input
        self._echoes: deque[tuple[int, int, float]] = deque()
        self._release: threading.Timer | None = None
        self._lock = threading.Lock()
        self.hotkey_down = False

    def expect(self, kind: int, keycode: int) -> None:
        """Announce an event that we are about to fake: it will look just like the user's."""
        self._echoes.append((kind, keycode, time.monotonic()))

    def _run(self) -> None:
        try:
            with contextlib.suppress(ConnectionClosedError):  # The keyboard sees this thread end.
                super()._run()
        finally:
            self._mark_ready()

    def _handle_message(self, display: Any, event: Any, injected: bool) -> None:
        if self._is_echo(event.type, event.detail):
            return
        if event.type == X.ButtonPress:
            if event.detail not in SCROLL_BUTTONS:
                self._on_input(Input.OTHER)
        elif event.detail in self._hotkeys:
            self._hotkey_moved(down=event.type == X.KeyPress)
        elif event.type == X.KeyPress:
            self._on_input(Input.SHIFT if event.detail in self._shifts else Input.OTHER)

    def _is_echo(self, kind: int, keycode: int) -> bool:
        while self._echoes and time.monotonic() - self._echoes[0][2] > ECHO_EXPIRES_S:
            self._echoes.popleft()
        if self._echoes and self._echoes[0][:2] == (kind, keycode):
            self._echoes.popleft()
            return True
        return False

    def _hotkey_moved(self, *, down: bool) -> None:
        if self._release:
            self._release.cancel()
        if down or not self._repeats:
            self._report(down)
        else:
            self._release = threading.Timer(REPEAT_GAP_S, self._report, [False])
            self._release.start()

    def _report(self, down: bool) -> None:
        with self._lock:
            if down != self.hotkey_down:
                self.hotkey_down = down
                self._on_input(Input.HOTKEY_DOWN if down else Input.HOTKEY_UP)
