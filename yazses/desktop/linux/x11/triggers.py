"""Find the hotkeys on the present layout, and keep their presses from the windows."""

import contextlib
import threading
from functools import cache
from itertools import product

from Xlib import X, error
from Xlib.display import Display

from yazses.config import triggers
from yazses.desktop.chords import Chord, Chords, Codes
from yazses.desktop.keyboard import Hotkeys, OnInput
from yazses.desktop.linux.x11.keymap import Keymap
from yazses.desktop.linux.x11.keysyms import BUTTON, XKB_NAMES, fixed_code, hotkey_keysyms
from yazses.desktop.linux.x11.xkb import Xkb

LOCK_STATES = (0, X.LockMask, X.Mod2Mask, X.LockMask | X.Mod2Mask)


def finder(keymap: Keymap, xkb: Xkb) -> Codes:
    """A key is found by what the layout makes of it, and failing that by its place."""

    @cache
    def codes(name: str) -> set[int]:
        if code := fixed_code(name):
            return {code}
        found = keymap.keycodes(hotkey_keysyms(name)) if not triggers.code_in(name) else set()
        return found or (xkb.keycodes(XKB_NAMES[name]) if name in XKB_NAMES else set())

    return codes


class Triggers:
    def __init__(
        self, display: Display, keymap: Keymap, xkb: Xkb, watched: Hotkeys, on_input: OnInput
    ) -> None:
        self._display, self._keymap, self._xkb = display, keymap, xkb
        self._watched, self._on_input = watched, on_input
        self._places: object = None
        self._caps_lock: set[int] = set()
        self._unlocking = threading.Lock()
        self._second: tuple[Display, Xkb] | None = None
        self.keycodes: set[int] = set()

    def find(self) -> Chords | None:
        """Return the hotkeys, or None if they are where they were at the last call."""
        codes = finder(self._keymap, self._xkb)
        chords = Chords(self._watched, codes, self._on_input)
        chords.require_every_key()
        masks = {
            code: 1 << bit
            for bit, row in enumerate(self._display.get_modifier_mapping())
            for code in row
        }
        if (
            places := ([it.parts for it in chords.chords], chords.modifiers, masks)
        ) == self._places:
            return None
        root = self._display.screen().root
        root.ungrab_key(X.AnyKey, X.AnyModifier)
        root.ungrab_button(X.AnyButton, X.AnyModifier)
        for chord in chords.chords:
            self._grab(chord, masks)
        self._places, self._caps_lock = places, chords.codes & codes("caps_lock")
        self._keymap.reserved = self.keycodes = {code for code in chords.codes if code < BUTTON}
        return chords

    def undo_caps_lock(self, code: int) -> None:
        """The server sets the lock whoever gets the key. This runs on the listener's thread."""
        if code in self._caps_lock:
            gone = error.DisplayError, error.ConnectionClosedError, OSError
            with self._unlocking, contextlib.suppress(*gone):
                self._second = self._second or ((display := Display()), Xkb(display))
                self._second[1].unlock(X.LockMask)
                self._second[0].sync()

    def close(self) -> None:
        with self._unlocking, contextlib.suppress(error.ConnectionClosedError, OSError):
            self._caps_lock = set()
            if self._second:
                self._second[0].close()

    def _grab(self, chord: Chord, masks: dict[int, int]) -> None:
        """Held, a key would flood the window, and a mouse's button would turn a browser's page."""
        if chord.ends_in_a_modifier:
            return
        root, modes = self._display.screen().root, (X.GrabModeAsync, X.GrabModeAsync)
        choices = [{masks.get(code, 0) for code in part} for part in chord.parts[:-1]]
        for code, *held in product(chord.parts[-1], LOCK_STATES, *choices):
            if code < BUTTON:
                root.grab_key(code, sum(set(held)), False, *modes)
            else:
                events = X.ButtonPressMask
                root.grab_button(code - BUTTON, sum(set(held)), False, events, *modes, 0, 0)
