"""The keymap of our virtual keyboard: the American one, with other characters on its third level.

Browsers and compositor bindings go by a key's code as well as its symbol. So every key is where a
real keyboard has it, and no character ever sits on the code of Enter or Backspace.
"""

from yazses.actions import Stroke
from yazses.desktop.linux.kernel.keycodes import keycode

MASKS = {"shift": 1, "control": 4, "alt": 8, "super": 64}
THIRD_LEVEL = 128

_ROWS = (  # XKB's name for the row, the code of its first key, and its two levels
    ("AE", 2, "1234567890-=", "!@#$%^&*()_+"),
    ("AD", 16, "qwertyuiop[]", "QWERTYUIOP{}"),
    ("AC", 30, "asdfghjkl;'`", 'ASDFGHJKL:"~'),
    ("AB", 44, "zxcvbnm,./", "ZXCVBNM<>?"),
)
_ASCII = {" ": (57, 0), "\\": (43, 0), "|": (43, MASKS["shift"])} | {
    character: (code, mask)
    for _, first, *levels in _ROWS
    for level, mask in zip(levels, (0, MASKS["shift"]), strict=True)
    for code, character in enumerate(level, first)
}
_LENDABLE = [
    (f"{row}{column + 1:02}", first + column) for row, first, *_ in _ROWS for column in range(10)
]

_KEYMAP = """xkb_keymap {{
xkb_keycodes {{ include "evdev" }};
xkb_types {{ include "complete" }};
xkb_compat {{ include "complete" }};
xkb_symbols {{ include "pc+us" {keys} }};
}};
"""


class Keymap:
    def __init__(self) -> None:
        self._lent: dict[str, tuple[str, int]] = {}

    def has(self, key: str) -> bool:
        return len(key) > 1 or key in _ASCII or key in self._lent

    def provide(self, keys: list[str]) -> None:
        """Give a place to the first key, and to as many of the next as fit."""
        missing = [key for key in dict.fromkeys(keys) if not self.has(key)]
        if len(self._lent) + len(missing) > len(_LENDABLE):
            self._lent = {}
            missing = [key for key in dict.fromkeys(keys) if not self.has(key)]
        self._lent |= zip(missing, _LENDABLE[len(self._lent) :], strict=False)

    def chord(self, stroke: Stroke) -> tuple[int, int]:
        """The key's code, and the mask of the modifiers to go with it."""
        if stroke.key in self._lent:
            code, mask = self._lent[stroke.key][1], THIRD_LEVEL
        else:
            code, mask = _ASCII.get(stroke.key) or (keycode(stroke.key), 0)
        return code, mask | sum(MASKS[name] for name in set(stroke.modifiers))

    def text(self) -> bytes:
        keys = "".join(
            f'\nkey <{name}> {{ type = "FOUR_LEVEL", [ NoSymbol, NoSymbol, U{ord(key):04X} ] }};'
            for key, (name, _) in self._lent.items()
        )
        return _KEYMAP.format(keys=keys).encode() + b"\0"
