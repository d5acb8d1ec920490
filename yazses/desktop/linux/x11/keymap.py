"""Find the key for a keysym. What the layout lacks is lent one of its unused keycodes."""

import time
from collections.abc import Collection, Iterable

from Xlib.display import Display

from yazses.desktop.linux.x11.ledger import Ledger, Loan

SURELY_READ_S = 5.0
"""A window looks a key up only when it reads the event, so a lent key stays this long."""

Place = tuple[int, bool]
"""A keycode, and whether it needs Shift."""


class Keymap:
    def __init__(self, display: Display, ledger: Ledger) -> None:
        self._display, self._ledger = display, ledger
        self._rows: dict[int, list[int]] = {}
        self._places: dict[int, Place] = {}
        self._lent: dict[int, Loan] = {}
        self._sent_at: dict[int, float] = {}
        self.reserved: set[int] = set()
        """These are hotkeys, so they are never lent, even if they have no keysym."""
        self.refresh()

    def refresh(self) -> None:
        """Read the first layout. Typing switches to it, so the others do not matter."""
        info = self._display.display.info
        count = info.max_keycode - info.min_keycode + 1
        rows = self._display.get_keyboard_mapping(info.min_keycode, count)
        self._rows = {code: list(row) for code, row in enumerate(rows, info.min_keycode)}
        self._lent = {code: loan for code, loan in self._lent.items() if self._stands(loan)}
        self._index()

    def keycodes(self, keysyms: Collection[int]) -> set[int]:
        return {code for code, row in self._rows.items() if row[0] in keysyms}

    def unused(self) -> list[int]:
        """Keycode 8 is left out: some toolkits take it for no key at all."""
        empty = (code for code, row in self._rows.items() if not any(row))
        return [code for code in empty if code > 8 and code not in self.reserved]

    def place(self, keysym: int) -> Place:
        return self._places[keysym]

    def provide(self, keysyms: Iterable[int]) -> int:
        """Give keys to as many of the first keysyms as possible now, and return how many."""
        free = self.unused() + [code for code in self._lent if self._was_read(code)]
        if not free and not self._lent:
            free = [max(self._rows)]  # A full keymap ends in media keys that no keyboard has.
        before, changed = list(self._lent.values()), list[int]()
        provided = 0
        for keysym in keysyms:
            if keysym not in self._places:
                if changed and len(set(self._rows[changed[-1]])) == 1:
                    self._lend(changed[-1], (self._rows[changed[-1]][0], keysym))
                elif free:
                    changed.append(free[0])
                    self._lend(free[0], (keysym, keysym))
                else:
                    break
            code, _ = self._places[keysym]
            self._sent_at[code] = time.monotonic()
            if code in free:
                free.remove(code)
            provided += 1
        if changed:  # The old loans are noted too, as we may die before they are replaced.
            self._ledger.note_loans(*{*before, *self._lent.values()})
        for code in changed:
            self._display.change_keyboard_mapping(code, [self._rows[code]])
        return provided

    def all_read(self) -> None:
        self._sent_at.clear()

    def restore(self) -> None:
        """Take back the lent keycodes, once none is in use."""
        if self._lent and all(map(self._was_read, self._lent)):
            self.take_back(list(self._lent.values()))

    def take_back(self, loans: Iterable[Loan]) -> None:
        """A keycode that someone else has changed since is no longer ours, and stays as it is."""
        self.refresh()
        for loan in filter(self._stands, loans):
            self._display.change_keyboard_mapping(loan.keycode, [loan.original])
        self._ledger.note_loans()
        self.refresh()

    def _stands(self, loan: Loan) -> bool:
        return tuple(self._rows.get(loan.keycode, ())[:2]) == loan.keysyms

    def _was_read(self, code: int) -> bool:
        return code not in self._sent_at or time.monotonic() - self._sent_at[code] > SURELY_READ_S

    def _lend(self, code: int, two: tuple[int, int]) -> None:
        for old in self._rows[code][:2]:
            if old in self._places and self._places[old][0] == code:
                del self._places[old]
        original = self._lent[code].original if code in self._lent else tuple(self._rows[code])
        self._rows[code], self._lent[code] = list(two), Loan(code, two, original)
        self._places |= {two[1]: (code, True)} | {two[0]: (code, False)}

    def _index(self) -> None:
        """Of several keys for one keysym, the lowest unshifted one wins."""
        self._places = {
            row[level]: (code, bool(level))
            for level in (1, 0)
            for code, row in reversed(self._rows.items())
            if row[level]
        }
