"""Watch the user's keys and clicks through X11's RECORD extension."""

import threading
import time
from collections import deque
from collections.abc import Callable

from Xlib import X

from yazses.desktop.chords import Chords
from yazses.desktop.linux.x11.keysyms import BUTTON, SCROLL_BUTTONS
from yazses.desktop.linux.x11.record import DeviceEvents

REPEAT_GAP_S = 0.02
"""VNC servers and virtual machines repeat a key as a release and a press with no gap between."""
ECHO_EXPIRES_S = 5.0
CATCH_UP_S = 0.05


class Listener(threading.Thread):
    """It records from the moment that it is made, and ends when the display does."""

    def __init__(self, chords: Chords, after_hotkey: Callable[[int], None]) -> None:
        """`after_hotkey` gets the code of a hotkey's part whenever that goes down or comes up."""
        super().__init__(name="keys", daemon=True)
        self._events = DeviceEvents()
        self._chords, self._after_hotkey = chords, after_hotkey
        self._lock = threading.Lock()
        self._releases: dict[int, threading.Timer] = {}
        self._echoes: deque[tuple[int, int, float]] = deque()
        self._caught_up = threading.Condition()

    def follow(self, chords: Chords) -> None:
        """Watch other keys from now on. A hold of the old ones ends."""
        with self._lock:
            self._chords.release_all()
            self._chords = chords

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
        if kind in (X.ButtonPress, X.ButtonRelease):
            if code in SCROLL_BUTTONS:
                return
            code += BUTTON
        with self._lock:
            if pending := self._releases.pop(code, None):
                pending.cancel()
            is_hotkey = code in self._chords.codes
            if kind in (X.KeyPress, X.ButtonPress):
                self._chords.press(code)
            elif is_hotkey and kind == X.KeyRelease and code not in self._chords.modifiers:
                self._releases[code] = threading.Timer(REPEAT_GAP_S, self._release, [code])
                self._releases[code].start()
            else:
                self._chords.release(code)
        if is_hotkey:
            self._after_hotkey(code)

    def _release(self, code: int) -> None:
        with self._lock:
            if self._releases.get(code) is threading.current_thread():
                self._chords.release(code)

    def _is_echo(self, kind: int, keycode: int) -> bool:
        while self._echoes and time.monotonic() - self._echoes[0][2] > ECHO_EXPIRES_S:
            self._echoes.popleft()
        if self._echoes and self._echoes[0][:2] == (kind, keycode):
            self._echoes.popleft()
            return True
        return False
