"""Virtual-key codes, and pressing keys with SendInput."""

import ctypes
from collections.abc import Iterable, Sequence
from ctypes import wintypes
from string import ascii_lowercase, digits
from typing import NamedTuple

import win32api
import win32con as con

CODES = {
    **{name: ord(name.upper()) for name in ascii_lowercase + digits},
    **{f"f{number}": con.VK_F1 + number - 1 for number in range(1, 25)},
    "left_ctrl": con.VK_LCONTROL, "right_ctrl": con.VK_RCONTROL, "control": con.VK_LCONTROL,
    "left_alt": con.VK_LMENU, "right_alt": con.VK_RMENU, "alt": con.VK_LMENU,
    "left_shift": con.VK_LSHIFT, "right_shift": con.VK_RSHIFT, "shift": con.VK_LSHIFT,
    "left_super": con.VK_LWIN, "right_super": con.VK_RWIN, "super": con.VK_LWIN,
    "caps_lock": con.VK_CAPITAL, "menu": con.VK_APPS, "pause": con.VK_PAUSE,
    "scroll_lock": con.VK_SCROLL, "insert": con.VK_INSERT, "delete": con.VK_DELETE,
    "space": con.VK_SPACE, "enter": con.VK_RETURN, "tab": con.VK_TAB, "escape": con.VK_ESCAPE,
    "backspace": con.VK_BACK, "grave": 0xC0, "comma": 0xBC, "period": 0xBE, "slash": 0xBF,
    "up": con.VK_UP, "down": con.VK_DOWN, "left": con.VK_LEFT, "right": con.VK_RIGHT,
    "home": con.VK_HOME, "end": con.VK_END, "page_up": con.VK_PRIOR, "page_down": con.VK_NEXT,
    "mouse_middle": con.VK_MBUTTON, "mouse_back": 0x05, "mouse_forward": 0x06,
}  # fmt: skip
EXTENDED = {*range(con.VK_PRIOR, con.VK_DOWN + 1), con.VK_INSERT, con.VK_DELETE, con.VK_LWIN}
"""Without their flag, these would be the number pad's keys."""
MODIFIERS = (con.VK_SHIFT, con.VK_CONTROL, con.VK_MENU, con.VK_LWIN, con.VK_RWIN)
UNASSIGNED = 0xE8
OURS = 0x59415A53
"""Our events carry this. Those of other programs, such as a pedal's driver, count as the user's."""
KEYEVENTF_UNICODE = 0x4

_user32 = ctypes.WinDLL("user32", use_last_error=True)


class Event(NamedTuple):
    code: int
    scan: int
    flags: int


class _Input(ctypes.Structure):
    """This is INPUT with a KEYBDINPUT in it, padded to the size of the largest kind."""

    class _Key(ctypes.Structure):
        _fields_ = (
            ("code", wintypes.WORD),
            ("scan", wintypes.WORD),
            ("flags", wintypes.DWORD),
            ("time", wintypes.DWORD),
            ("extra", ctypes.c_size_t),
        )

    _fields_ = (("kind", wintypes.DWORD), ("key", _Key), ("padding", ctypes.c_byte * 8))


def character(text: str) -> list[Event]:
    """This types the character whatever the layout, and even with Caps Lock on."""
    units = memoryview(text.encode("utf-16-le")).cast("H")
    return _down_and_up(Event(0, unit, KEYEVENTF_UNICODE) for unit in units)


def chord(codes: Sequence[int]) -> list[Event]:
    """Some programs go by the scan code, so each key has that too."""
    downs = [
        Event(code, win32api.MapVirtualKey(code, 0), con.KEYEVENTF_EXTENDEDKEY * (code in EXTENDED))
        for code in codes
    ]
    return [*downs, *map(_up, reversed(downs))]


def send(events: Sequence[Event]) -> None:
    """Windows lets no other key come between these."""
    inputs = [_Input(con.INPUT_KEYBOARD, _Input._Key(*event, 0, OURS)) for event in events]
    array = (_Input * len(inputs))(*inputs)
    if _user32.SendInput(len(array), array, ctypes.sizeof(_Input)) != len(array):
        raise ctypes.WinError(ctypes.get_last_error())


def is_down(code: int) -> bool:
    return bool(win32api.GetAsyncKeyState(code) & 0x8000)


def _down_and_up(downs: Iterable[Event]) -> list[Event]:
    return [event for down in downs for event in (down, _up(down))]


def _up(down: Event) -> Event:
    return down._replace(flags=down.flags | con.KEYEVENTF_KEYUP)
