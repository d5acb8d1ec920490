"""Turn the key events of several devices into `Input`. No key but a hotkey is remembered."""

from collections.abc import Collection

from evdev import ecodes

from yazses.desktop.keyboard import Hotkeys, Input, OnInput
from yazses.desktop.linux.kernel.keycodes import KEYBOARD_KEYS, keycode

UP, DOWN = 0, 1
SHIFTS = (ecodes.KEY_LEFTSHIFT, ecodes.KEY_RIGHTSHIFT)
BUTTONS = (ecodes.BTN_LEFT, ecodes.BTN_RIGHT, ecodes.BTN_MIDDLE)
LONGEST_TAP_S = 0.2
"""The desktop makes a click of a touch this short. A longer one only moves the pointer."""


class Presses:
    def __init__(self, watched: Hotkeys, on_input: OnInput) -> None:
        self.hotkeys = {keycode(name): inputs for name, inputs in watched.items()}
        self._on_input = on_input
        self._holders: dict[int, set[str]] = {code: set() for code in self.hotkeys}
        self._touched_at = 0.0

    def key(self, device: str, code: int, value: int, at: float) -> None:
        if code in self.hotkeys:
            if value in (UP, DOWN):  # The third value is auto-repeat.
                self._move(device, code, down=value == DOWN)
        elif code == ecodes.BTN_TOUCH:
            if value == DOWN:
                self._touched_at = at
            elif at - self._touched_at < LONGEST_TAP_S:
                self._on_input(Input.OTHER)
        elif value == DOWN and (code in KEYBOARD_KEYS or code in BUTTONS):
            self._on_input(Input.SHIFT if code in SHIFTS else Input.OTHER)

    def only_down(self, device: str, codes: Collection[int]) -> None:
        """Catch up with a device whose events were lost, or that was unplugged."""
        for code in self.hotkeys.keys() - set(codes):
            self._move(device, code, down=False)

    def _move(self, device: str, code: int, *, down: bool) -> None:
        """A hotkey is down while any keyboard holds it."""
        holders = self._holders[code]
        was_down = bool(holders)
        (holders.add if down else holders.discard)(device)
        if bool(holders) != was_down:
            on_down, on_up = self.hotkeys[code]
            self._on_input(on_down if down else on_up)
