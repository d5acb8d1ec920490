"""Our names for keys, as the kernel's key codes. These are the same on every layout."""

from evdev import ecodes

from yazses.config.triggers import code_in

_KERNEL_NAMES = {
    "right_ctrl": "rightctrl", "left_ctrl": "leftctrl", "right_alt": "rightalt",
    "left_alt": "leftalt", "right_super": "rightmeta", "left_super": "leftmeta",
    "control": "leftctrl", "alt": "leftalt", "shift": "leftshift", "super": "leftmeta",
    "menu": "compose", "scroll_lock": "scrolllock", "escape": "esc",
    "page_up": "pageup", "page_down": "pagedown", "caps_lock": "capslock", "period": "dot",
    "left_shift": "leftshift", "right_shift": "rightshift",
}  # fmt: skip
_BUTTONS = {"mouse_middle": "BTN_MIDDLE", "mouse_back": "BTN_SIDE", "mouse_forward": "BTN_EXTRA"}

KEYBOARD_KEYS = range(ecodes.KEY_ESC, ecodes.KEY_F24 + 1)
OUR_KEYBOARD = "YazSes virtual keyboard"


def keycode(name: str) -> int:
    kernel_name = _BUTTONS.get(name) or f"KEY_{_KERNEL_NAMES.get(name, name).upper()}"
    return code_in(name) or int(ecodes.ecodes[kernel_name])
