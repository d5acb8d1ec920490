"""The names of what can be held to dictate: a key, a mouse button, a pedal, or a chord of them."""

import re
from string import ascii_lowercase, digits

from yazses import system

EITHER_SIDE = ("ctrl", "alt", "shift", "super")
MODIFIERS = (*EITHER_SIDE, *(f"{side}_{it}" for it in EITHER_SIDE for side in ("left", "right")))
FUNCTION_KEYS = tuple(f"f{number}" for number in range(1, 25))
BUTTONS = ("mouse_middle", "mouse_back", "mouse_forward")
SPARE_KEYS = ("caps_lock", "menu", "pause", "scroll_lock", "insert", *FUNCTION_KEYS, *BUTTONS)
TYPING_KEYS = (
    *("space", "enter", "tab", "escape", "backspace", "grave", "comma", "period", "slash"),
    *ascii_lowercase,
    *digits,
)
"""These need a modifier other than Shift, or neither the user nor YazSes could type them."""
CODES = range(58, 768)
"""`code_N` is any other key or button, by the system's number. The lower numbers are for typing."""
SYNONYMS = {
    **dict.fromkeys(("win", "meta", "cmd", "command"), "super"),
    "control": "ctrl",
    "option": "alt",
    "capslock": "caps_lock",
}
ALLOWED = (
    "f1 to f24 (such as f9), right_ctrl, left_ctrl, right_alt, left_alt, right_super, left_super, "
    "caps_lock, menu, pause, scroll_lock, insert, mouse_back, mouse_forward, mouse_middle, "
    "or a chord such as ctrl+alt+space. `yazses config hotkey` learns the one that you press"
)


def parts(trigger: str) -> list[str]:
    return trigger.split("+")


def label(trigger: str) -> str:
    """Return its name as this system's keyboards have it, such as "Right Command"."""
    words = trigger.replace("_", " ")
    return re.sub(r"\w+", lambda word: system.KEY_CAPS.get(word[0], word[0].title()), words)


def code_in(name: str) -> int | None:
    return int(found[1]) if (found := re.fullmatch(r"code_([1-9][0-9]{1,2})", name)) else None


def canonical(written: str) -> str | None:
    """Return the one way to write this trigger, or None if it cannot be one."""
    words = [SYNONYMS.get(word, word) for word in re.split(r"[\s+_-]+", written.strip().lower())]
    names: list[str] = []
    while words:
        length = 2 if _is_name("_".join(words[:2])) else 1
        names.append("_".join(words[:length]))
        del words[:length]
    modifiers = [each for each in MODIFIERS if each in names]
    others = [each for each in names if each not in MODIFIERS]
    if not all(map(_is_name, names)) or len(others) > 1 or len(set(names)) < len(names):
        return None
    if all(each.endswith("shift") for each in modifiers):
        # YazSes pastes with Shift+Insert, and Shift alone cancels a dictation.
        if not others or others[0] in TYPING_KEYS or (modifiers and others == ["insert"]):
            return None
    elif not others and len({each.rpartition("_")[2] for each in modifiers}) == 1:
        return "+".join(modifiers) if set(modifiers).isdisjoint(EITHER_SIDE) else None
    return "+".join([*modifiers, *others])


def sides(name: str) -> tuple[str, ...]:
    return (f"left_{name}", f"right_{name}") if name in EITHER_SIDE else (name,)


def _is_name(name: str) -> bool:
    return name in (*MODIFIERS, *SPARE_KEYS, *TYPING_KEYS) or code_in(name) in CODES
