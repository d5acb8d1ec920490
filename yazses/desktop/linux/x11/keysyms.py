"""Our names for keys, as X11 keysyms."""

from Xlib import XK

_X11_NAMES = {
    "right_ctrl": "Control_R", "left_ctrl": "Control_L", "right_alt": "Alt_R", "left_alt": "Alt_L",
    "right_super": "Super_R", "left_super": "Super_L", "scroll_lock": "Scroll_Lock",
    "control": "Control_L", "alt": "Alt_L", "shift": "Shift_L", "super": "Super_L",
    "enter": "Return", "backspace": "BackSpace", "page_up": "Prior", "page_down": "Next",
    "space": "space",
}  # fmt: skip

ALT_GR = 0xFE03
SHIFTS = (XK.XK_Shift_L, XK.XK_Shift_R)
UNICODE = 0x01000000
XKB_NAMES = {f"f{number}": f"FK{number}" for number in range(13, 21)}
"""The standard keymap gives these keys other keysyms, or none, so they are found by name."""


def keysym(key: str) -> int:
    """The keysym of a character, or of a key's name."""
    if len(key) == 1:
        return ord(key) if ord(key) < 0x100 else UNICODE + ord(key)
    return int(XK.string_to_keysym(_X11_NAMES.get(key, key.capitalize())))


def hotkey_keysyms(name: str) -> tuple[int, ...]:
    """Right Alt is AltGr on most layouts but the American one."""
    return (keysym(name), ALT_GR) if name == "right_alt" else (keysym(name),)
