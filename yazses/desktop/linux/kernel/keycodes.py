"""Our names for keys, as the kernel's key codes. These are the same on every layout."""

from evdev import ecodes

_KERNEL_NAMES = {
    "right_ctrl": "rightctrl", "left_ctrl": "leftctrl", "right_alt": "rightalt",
    "left_alt": "leftalt", "right_super": "rightmeta", "left_super": "leftmeta",
    "control": "leftctrl", "alt": "leftalt", "shift": "leftshift", "super": "leftmeta",
    "menu": "compose", "scroll_lock": "scrolllock", "escape": "esc",
    "page_up": "pageup", "page_down": "pagedown",
}  # fmt: skip

KEYBOARD_KEYS = range(ecodes.KEY_ESC, ecodes.KEY_F24 + 1)
OUR_KEYBOARD = "YazSes virtual keyboard"


def keycode(name: str) -> int:
    return int(ecodes.ecodes[f"KEY_{_KERNEL_NAMES.get(name, name).upper()}"])
