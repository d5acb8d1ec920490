"""Find the key for a keysym. What the layout lacks is lent one of its unused keycodes."""

import time
from collections.abc import Collection, Iterable

from Xlib.display import Display

REBIND_AFTER_S = 0.06
"""A window looks a key up when it reads it, not when we send it: it needs time to catch up."""
RESTORE_AFTER_S = 5.0

Place = tuple[int, bool]
"""A keycode, and whether it needs Shift."""


class Keymap:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._rows: dict[int, list[int]] = {}
        self._places: dict[int, Place] = {}
        self._lent: dict[int, list[int]] = {}
        self._used_at: dict[int, float] = {}
        self.refresh()

    def refresh(self) -> None:
        """Read the first layout. Typing switches to it, so the others do not matter."""
        info = self._display.display.info
        count = info.max_keycode - info.min_keycode + 1
        rows = self._display.get_keyboard_mapping(info.min_keycode, count)
        self._rows = {code: list(row) for code, row in enumerate(rows, info.min_keycode)}
        self._lent = {code: two for code, two in self._lent.items() if self._rows[code][:2] == two}
        self._index()

    def keycodes(self, keysyms: Collection[int]) -> set[int]:
        return {code for code, row in self._rows.items() if row[0] in keysyms}

    def unused(self) -> list[int]:
        """Keycode 8 is left out: some toolkits take it for no key at all."""
        return [code for code, row in self._rows.items() if code > 8 and not any(row)]

    def place(self, keysym: int) -> Place:
        return self._places[keysym]

    def provide(self, keysyms: Iterable[int]) -> int:
        """Give keys to as many of the first keysyms as possible now, and return how many."""
        now = time.monotonic()
        rested = [code for code in self._lent if now - self._used_at[code] >= REBIND_AFTER_S]
        free = self.unused() + sorted(rested, key=self._used_at.__getitem__)
        if not free and not self._lent:
            free = [max(self._rows)]  # A full keymap ends in media keys that no keyboard has.
        provided = 0
        for keysym in keysyms:
            if keysym not in self._places and not self._lend(keysym, free):
                break
            code, _ = self._places[keysym]
            self._used_at[code] = now
            if code in free:
                free.remove(code)
            provided += 1
        return provided

    def restore(self, *, now: bool = False) -> None:
        """Take back the keycodes that are no longer in use."""
        if not self._lent:
            return
        idle_s = time.monotonic() - max(self._used_at.values())
        if now or idle_s >= RESTORE_AFTER_S:
            time.sleep(max(0, REBIND_AFTER_S - idle_s))
            self.refresh()
            for code in self._lent:
                self._bind(code, [0, 0])
            self._lent.clear()

    def _lend(self, keysym: int, free: list[int]) -> bool:
        # A key starts with one keysym on both levels, and may then give its shifted one away.
        half_used = next((code for code, two in self._lent.items() if two[0] == two[1]), None)
        if half_used is not None:
            code, two = half_used, [self._lent[half_used][0], keysym]
        elif free:
            code, two = free[0], [keysym, keysym]
        else:
            return False
        self._lent[code] = two
        self._bind(code, two)
        return True

    def _bind(self, code: int, two: list[int]) -> None:
        self._display.change_keyboard_mapping(code, [two])
        for old in self._rows[code][:2]:
            if old in self._places and self._places[old][0] == code:
                del self._places[old]
        self._rows[code] = two
        self._places |= {two[1]: (code, True)} | {two[0]: (code, False)}

    def _index(self) -> None:
        """Of several keys for one keysym, the lowest unshifted one wins."""
        self._places = {
            row[level]: (code, bool(level))
            for level in (1, 0)
            for code, row in reversed(self._rows.items())
            if row[level]
        }
