"""Watch the user's keys and clicks through X11's RECORD extension."""

import threading
import time
from collections import deque
from collections.abc import Callable, Collection, Iterable

from Xlib import X

from yazses.desktop.keyboard import Input, OnInput
from yazses.desktop.linux.x11.record import DeviceEvents

REPEAT_GAP_S = 0.02
"""VNC servers and virtual machines repeat a key as a release and a press with no gap between."""
ECHO_EXPIRES_S = 5.0
CATCH_UP_S = 0.05
SCROLL_BUTTONS = range(4, 8)


class Hotkey:
    """One key, reported only when it really goes down or comes up."""

    def __init__(self, keycodes: set[int], repeats: bool, report: Callable[[bool], None]) -> None:
        self.keycodes, self.repeats = keycodes, repeats
        self._report = report
        self._down = False
        self._release: threading.Timer | None = None
        self._lock = threading.Lock()

    def moved(self, *, down: bool) -> None:
        if self._release:
            self._release.cancel()
        if down or not self.repeats:
            self._settle(down)
        else:
            self._release = threading.Timer(REPEAT_GAP_S, self._settle, [False])
            self._release.start()

    def _settle(self, down: bool) -> None:
        with self._lock:
            if down != self._down:
                self._down = down
                self._report(down)


class Listener(threading.Thread):
    """It records from the moment that it is made, and ends when the display does."""

    def __init__(
        self, hotkeys: Iterable[Hotkey], shifts: Collection[int], on_input: OnInput
    ) -> None:
        super().__init__(name="keys", daemon=True)
        self._events = DeviceEvents()
        self._hotkeys = {code: hotkey for hotkey in hotkeys for code in hotkey.keycodes}
        self._shifts = shifts
        self._on_input = on_input
        self._echoes: deque[tuple[int, int, float]] = deque()
        self._caught_up = threading.Condition()

    def expect(self, kind: int, keycode: int) -> None:
        """Announce an event that we are about to fake: it will look just like the user's."""
        self._echoes.append((kind, keycode, time.monotonic()))

    def catch_up(self) -> None:
        """Wait a moment for the events that we faked to come back."""
        with self._caught_up:
            self._caught_up.wait_for(lambda: not self._echoes, CATCH_UP_S)

    def run(self) -> None:
        for kind, code in self._events:
            if not self._is_echo(kind, code):
                self._report(kind, code)
            if not self._echoes:
                with self._caught_up:
                    self._caught_up.notify()

    def stop(self) -> None:
        self._events.close()

    def _report(self, kind: int, code: int) -> None:
        if kind == X.ButtonPress:
            if code not in SCROLL_BUTTONS:
                self._on_input(Input.OTHER)
        elif code in self._hotkeys:
            self._hotkeys[code].moved(down=kind == X.KeyPress)
        elif kind == X.KeyPress:
            self._on_input(Input.SHIFT if code in self._shifts else Input.OTHER)

    def _is_echo(self, kind: int, keycode: int) -> bool:
        while self._echoes and time.monotonic() - self._echoes[0][2] > ECHO_EXPIRES_S:
            self._echoes.popleft()
        if self._echoes and self._echoes[0][:2] == (kind, keycode):
            self._echoes.popleft()
            return True
        return False
