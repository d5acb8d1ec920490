"""Merge the key events of several devices, and pass them on as `Input`."""

from collections.abc import Collection

from evdev import ecodes

from yazses.desktop.chords import Chords
from yazses.desktop.keyboard import Hotkeys, Input, OnInput
from yazses.desktop.linux.kernel.keycodes import KEYBOARD_KEYS, keycode

UP, DOWN = 0, 1
BUTTONS = (ecodes.BTN_LEFT, ecodes.BTN_RIGHT, ecodes.BTN_MIDDLE)
LONGEST_TAP_S = 0.2
"""The desktop makes a click of a touch this short. A longer one only moves the pointer."""


class Presses:
    def __init__(self, watched: Hotkeys, on_input: OnInput) -> None:
        self.chords = Chords(watched, lambda name: {keycode(name)}, on_input)
        self._on_input = on_input
        self._holders: dict[int, set[str]] = {}
        self._touched_at = 0.0

    def key(self, device: str, code: int, value: int, at: float) -> None:
        if self.chords.remembers(code):
            if value in (UP, DOWN):  # The third value is auto-repeat.
                self._move(device, code, down=value == DOWN)
        elif code == ecodes.BTN_TOUCH:
            if value == DOWN:
                self._touched_at = at
            elif at - self._touched_at < LONGEST_TAP_S:
                self._on_input(Input.OTHER)
        elif value == DOWN and (code in KEYBOARD_KEYS or code in BUTTONS):
            self.chords.press(code)

    def only_down(self, device: str, codes: Collection[int]) -> None:
        """Catch up with a device whose events were lost, or that was unplugged."""
        for code in self._holders.keys() - set(codes):
            self._move(device, code, down=False)

    def _move(self, device: str, code: int, *, down: bool) -> None:
        """A key is down while any keyboard holds it."""
        holders = self._holders.setdefault(code, set())
        (holders.add if down else holders.discard)(device)
        (self.chords.press if holders else self.chords.release)(code)
