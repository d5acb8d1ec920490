"""Spell a stroke for tmux's `send-keys`."""

from yazses.actions import Stroke
from yazses.faults import Fault, YazsesError

PREFIXES = {"control": "C-", "alt": "M-", "shift": "S-"}
TMUX_NAMES = {
    "backspace": "BSpace", "delete": "DC", "insert": "IC", "page_up": "PPage", "page_down": "NPage",
}  # fmt: skip
CODE_POINTS = {"enter": 13, "escape": 27, "tab": 9, "space": 32, "backspace": 127}


def arguments(stroke: Stroke) -> str:
    """Characters go as hexadecimal bytes, so that tmux's parser never meets a heard word."""
    key, modifiers = stroke.key, set(stroke.modifiers)
    if "super" in modifiers:
        raise YazsesError(Fault.NOT_ON_LAYOUT, "tmux has no Super key.")
    if (key, modifiers) == ("tab", {"shift"}):
        return "BTab"
    if len(key) > 1 and not (modifiers and key in CODE_POINTS):
        prefix = "".join(PREFIXES[name] for name in sorted(modifiers))
        return prefix + TMUX_NAMES.get(key, key.capitalize())
    return "-H " + _as_terminal_sends(key, modifiers).encode().hex(" ")


def _as_terminal_sends(key: str, modifiers: set[str]) -> str:
    """Encode a chord ourselves: tmux would type its name, or send Shift+Enter as Enter."""
    character = chr(CODE_POINTS[key]) if len(key) > 1 else key
    escape = "\x1b" if "alt" in modifiers else ""
    rest = modifiers - {"alt"}
    if not rest:
        return escape + character
    if rest == {"shift"} and character.isalpha():
        return escape + character.upper()
    if rest == {"control"} and character in "abcdefghijklmnopqrstuvwxyz @[\\]^_":
        return escape + chr(ord(character) & 0x1F)
    weight = sum({"shift": 1, "alt": 2, "control": 4}[name] for name in modifiers)
    return f"\x1b[{ord(character)};{1 + weight}u"
