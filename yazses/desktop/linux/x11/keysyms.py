"""Our names for keys, as X11 keysyms."""

from Xlib import XK

from yazses.config.triggers import code_in

_X11_NAMES = {
    "right_ctrl": "Control_R", "left_ctrl": "Control_L", "right_alt": "Alt_R", "left_alt": "Alt_L",
    "right_super": "Super_R", "left_super": "Super_L", "scroll_lock": "Scroll_Lock",
    "control": "Control_L", "alt": "Alt_L", "shift": "Shift_L", "super": "Super_L",
    "enter": "Return", "backspace": "BackSpace", "page_up": "Prior", "page_down": "Next",
    "left_shift": "Shift_L", "right_shift": "Shift_R", "caps_lock": "Caps_Lock",
    **{name: name for name in ("space", "grave", "comma", "period", "slash")},
}  # fmt: skip

ALT_GR = 0xFE03
UNICODE = 0x01000000
XKB_NAMES = {f"f{number}": f"FK{number}" for number in range(13, 25)} | {"caps_lock": "CAPS"}
"""A keymap often gives these keys other keysyms, or none, so they are also found by name."""

BUTTON = 1000
"""This is added to a mouse button's number, to tell it from a keycode."""
BUTTONS = {"mouse_middle": 2, "mouse_back": 8, "mouse_forward": 9}
SCROLL_BUTTONS = range(4, 8)
KEYCODE_OFFSET, BUTTON_OFFSET = 8, 267
"""The kernel's number is this much less than a keycode, and this much more than a side button."""


def keysym(key: str) -> int:
    """The keysym of a character, or of a key's name."""
    if len(key) == 1:
        return ord(key) if ord(key) < 0x100 else UNICODE + ord(key)
    return int(XK.string_to_keysym(keysym_name(key)))


def keysym_name(key: str) -> str:
    return _X11_NAMES.get(key, key.capitalize() if len(key) > 1 else key)


def fixed_code(name: str) -> int | None:
    """The code of a trigger that no layout moves. X11 has none for some of the kernel's."""
    if not (number := code_in(name)):
        return BUTTON + BUTTONS[name] if name in BUTTONS else None
    if number + KEYCODE_OFFSET < 256:
        return number + KEYCODE_OFFSET
    return BUTTON + number - BUTTON_OFFSET if number - BUTTON_OFFSET in range(8, 32) else None


def hotkey_keysyms(name: str) -> tuple[int, ...]:
    """Right Alt is AltGr on most layouts but the American one."""
    return (keysym(name), ALT_GR) if name == "right_alt" else (keysym(name),)
