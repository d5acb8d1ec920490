"""Note on the X server what typing has changed, so that a start after a crash can undo it.

The note is a property of the root window, so it lasts exactly as long as the changes do. Its writer
owns a selection of the same name, which the server takes away as soon as the writer is gone.
"""

import msgspec
from msgspec import Struct
from Xlib import X, Xatom
from Xlib.display import Display

NAME = "_YAZSES_CHANGES"


class Loan(Struct, frozen=True):
    """A keycode that was given other keysyms."""

    keycode: int
    keysyms: tuple[int, int]
    original: tuple[int, ...]


class Burst(Struct, frozen=True):
    """Keys that are being sent. If we die meanwhile, the server drops the rest of our requests."""

    keycodes: frozenset[int]
    locked_modifiers: int
    layout: int


class Changes(Struct):
    loans: tuple[Loan, ...] = ()
    burst: Burst | None = None


class Ledger:
    def __init__(self, display: Display) -> None:
        self._display, self._root = display, display.screen().root
        self._name = display.intern_atom(NAME)
        self._owner = self._root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly)
        self._changes = Changes()

    def abandoned(self) -> Changes | None:
        """Return what a daemon that died has left changed. A live daemon's note is left alone."""
        note = self._root.get_full_property(self._name, Xatom.STRING)
        if not note or self._display.get_selection_owner(self._name):
            return None
        try:
            return msgspec.json.decode(note.value, type=Changes)
        except msgspec.DecodeError:
            return Changes()

    def note_loans(self, *loans: Loan) -> None:
        self._changes.loans = loans
        self._write()

    def note_burst(self, burst: Burst | None) -> None:
        self._changes.burst = burst
        self._write()

    def _write(self) -> None:
        if self._changes == Changes():
            self._root.delete_property(self._name)
        else:
            self._owner.set_selection_owner(self._name, X.CurrentTime)
            note = msgspec.json.encode(self._changes)
            self._root.change_property(self._name, Xatom.STRING, 8, note)
