"""Which keys make a character on the user's layout, dead keys included."""

import contextlib
import functools
import unicodedata

from evdev import ecodes
from msgspec import Struct

from yazses.actions import Stroke
from yazses.desktop.linux.kernel.keycodes import KEYBOARD_KEYS, keycode
from yazses.desktop.linux.x11.keysyms import ALT_GR, keysym
from yazses.desktop.linux.xkbcommon import Keymap, character_of

WRITING_KEYS = (
    *range(ecodes.KEY_1, ecodes.KEY_EQUAL + 1),
    *range(ecodes.KEY_Q, ecodes.KEY_RIGHTBRACE + 1),
    *range(ecodes.KEY_A, ecodes.KEY_GRAVE + 1),
    *range(ecodes.KEY_BACKSLASH, ecodes.KEY_SLASH + 1),
    *(ecodes.KEY_SPACE, ecodes.KEY_102ND, ecodes.KEY_RO, ecodes.KEY_YEN),
)
DEAD_KEYS = {  # Each keysym gives the accent that it adds, and what it types before a space.
    0xFE50: ("\u0300", "`"), 0xFE51: ("\u0301", ""), 0xFE52: ("\u0302", "^"),
    0xFE53: ("\u0303", "~"), 0xFE57: ("\u0308", ""), 0xFE5A: ("\u030c", ""), 0xFE5B: ("\u0327", ""),
}  # fmt: skip
COMPOSED = "àèìòùáéíóúýâêîôûãñõäëïöüÿçčěňřšž"
"""Every toolkit's compose table agrees on how dead keys make these letters."""
MOVABLE = ("escape", "backspace", "control", "alt", "super")
"""Options such as `caps:swapescape` put these on other keys."""


class Press(Struct, frozen=True):
    code: int
    held: tuple[int, ...]
    """Shift, AltGr or both."""
    keysym: int


Layout = dict[str, tuple[Press, ...]]
"""This maps a character to the presses that make it, and a moved key's name to its press."""


@functools.lru_cache(maxsize=4)
def layouts(source: bytes | str, caps_lock: bool) -> list[Layout]:
    """Return every layout that the user can switch to. `source` is the same as for `Keymap`."""
    with contextlib.closing(Keymap(source)) as keymap:
        return [
            _layout(_presses(keymap, index, caps_lock)) | _moved(keymap, index)
            for index in range(keymap.layouts)
        ]


def chords(stroke: Stroke, layouts: list[Layout]) -> list[list[int]]:
    """Return the groups of keys to press, or none if they would differ between the layouts."""

    def code_of(name: str) -> int:
        return layouts[0][name][0].code if name in layouts[0] else keycode(name)

    modifiers = list(map(code_of, stroke.modifiers))
    if len(stroke.key) > 1:
        return [[*modifiers, code_of(stroke.key)]]
    presses = layouts[0].get(stroke.key, ())
    if any(layout.get(stroke.key) != presses for layout in layouts):
        return []
    return [list(dict.fromkeys([*modifiers, *press.held, press.code])) for press in presses]


def _moved(keymap: Keymap, index: int) -> Layout:
    plain = keymap.keysyms(KEYBOARD_KEYS, index, (), caps_lock=False)
    return {
        name: (Press(code, (), found),)
        for name in MOVABLE
        for code, found in plain.items()
        if found == keysym(name) != plain[keycode(name)]
    }


def _presses(keymap: Keymap, index: int, caps_lock: bool) -> list[Press]:
    """Return every press that writes something, those with the fewest modifiers first."""
    plain = keymap.keysyms((ecodes.KEY_RIGHTALT, *KEYBOARD_KEYS), index, (), caps_lock)
    levels: list[tuple[int, ...]] = [(), (ecodes.KEY_LEFTSHIFT,)]
    if alt_gr := next((code for code, keysym in plain.items() if keysym == ALT_GR), None):
        levels += [(alt_gr,), (alt_gr, ecodes.KEY_LEFTSHIFT)]
    return [
        Press(code, held, keysym)
        for held in levels
        for code, keysym in keymap.keysyms(WRITING_KEYS, index, held, caps_lock).items()
    ]


def _layout(presses: list[Press]) -> Layout:
    layout: Layout = {}
    accents: dict[str, Press] = {}
    for press in presses:
        layout.setdefault(character_of(press.keysym), (press,))
    layout.pop("\0", None)
    for press in presses:
        accent, alone = DEAD_KEYS.get(press.keysym, ("", ""))
        accents.setdefault(accent, press)
        if alone and " " in layout:
            layout.setdefault(alone, (press, *layout[" "]))
    for character in COMPOSED + COMPOSED.upper():
        letter, accent = list(unicodedata.normalize("NFD", character))
        if letter in layout and accent in accents:
            layout.setdefault(character, (accents[accent], *layout[letter]))
    return layout
