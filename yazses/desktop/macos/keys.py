"""The virtual key codes of Carbon's Events.h, and the flags of IOLLEvent.h."""

from yazses.config import triggers

_BY_PLACE = "asdfhgzxcv_bqweryt123465_97_80_ou_ip_lj_k____nm"
"""The first codes, as a US keyboard labels their keys."""
_FUNCTION_KEYS = (
    122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111, 105, 107, 113, 106, 64, 79, 80, 90,
)  # fmt: skip
BUTTON = 200
"""A mouse button's code is its number plus this."""
OURS = 0x59415A53
"""The events that we send carry this, so that the tap does not take them for the user's."""

CODES = {
    **{name: code for code, name in enumerate(_BY_PLACE) if name != "_"},
    **{f"f{number}": code for number, code in enumerate(_FUNCTION_KEYS, 1)},
    "enter": 36, "tab": 48, "space": 49, "backspace": 51, "escape": 53, "delete": 117,
    "grave": 50, "comma": 43, "period": 47, "slash": 44, "menu": 110, "insert": 114,
    "left": 123, "right": 124, "down": 125, "up": 126,
    "home": 115, "end": 119, "page_up": 116, "page_down": 121,
    "left_super": 55, "right_super": 54, "left_shift": 56, "right_shift": 60,
    "left_alt": 58, "right_alt": 61, "left_ctrl": 59, "right_ctrl": 62,
    "mouse_middle": BUTTON + 2, "mouse_back": BUTTON + 3, "mouse_forward": BUTTON + 4,
}  # fmt: skip
"""Caps Lock is missing, as macOS tells only that it has toggled, and never that it came up."""

DOWN_FLAGS = {59: 0x1, 56: 0x2, 60: 0x4, 55: 0x8, 54: 0x10, 58: 0x20, 61: 0x40, 62: 0x2000}
"""For each modifier's code, the bit of an event's flags that says that this very key is down."""


def codes(name: str) -> set[int]:
    code = triggers.code_in(name) or CODES.get(name)
    return set() if code is None else {code}
