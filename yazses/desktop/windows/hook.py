"""See every key and button through low-level hooks."""

import ctypes
import time
from collections.abc import Callable
from ctypes import wintypes

import win32api
import win32con as con

from yazses.config import triggers
from yazses.desktop.portable.hooking import CLICK, Listener
from yazses.desktop.windows import focus, keys
from yazses.faults import Fault, YazsesError

NO_KEY = 0xFF
LLKHF_UP = 0x80
MADE_UP = 0x200
"""This bit of a scan code marks the Left Ctrl that Windows sends with each AltGr."""
BUTTONS = {
    con.WM_LBUTTONDOWN: (CLICK, True), con.WM_RBUTTONDOWN: (CLICK, True),
    con.WM_MBUTTONDOWN: (con.VK_MBUTTON, True), con.WM_MBUTTONUP: (con.VK_MBUTTON, False),
}  # fmt: skip
SIDE_BUTTONS = {0x20B: True, 0x20C: False}
MENU_KEYS = (con.VK_MENU, con.VK_LWIN, con.VK_RWIN)
LOOK_EVERY_MS = 500
RENEW_EVERY_S = 20
"""Windows removes a hook that was once too slow, as on a machine that swaps, and never says so."""
HOLD_BEGAN = con.WM_APP


class _Key(ctypes.Structure):
    _fields_ = (
        *((name, wintypes.DWORD) for name in ("code", "scan", "flags", "time")),
        ("extra", ctypes.c_size_t),
    )


class _Mouse(ctypes.Structure):
    _fields_ = (("point", wintypes.POINT), ("_", wintypes.WORD), ("button", wintypes.WORD))


_Procedure = ctypes.WINFUNCTYPE(wintypes.LPARAM, ctypes.c_int, wintypes.WPARAM, wintypes.LPARAM)
_user32 = ctypes.WinDLL("user32")
_user32.SetWindowsHookExW.argtypes = ctypes.c_int, _Procedure, wintypes.HINSTANCE, wintypes.DWORD
_user32.SetWindowsHookExW.restype = wintypes.HHOOK
_user32.UnhookWindowsHookEx.argtypes = (wintypes.HHOOK,)
_user32.CallNextHookEx.argtypes = wintypes.HHOOK, ctypes.c_int, wintypes.WPARAM, wintypes.LPARAM
_user32.CallNextHookEx.restype = wintypes.LPARAM


def codes(name: str) -> set[int]:
    code = triggers.code_in(name) or keys.CODES.get(name)
    return {code} if code and code < NO_KEY else set()


def run(listener: Listener) -> None:
    """This never returns. Windows calls the hooks while it waits for a message."""
    hooks, message = _Hooks(listener), wintypes.MSG()
    hooks.install()
    listener.ready()
    _user32.SetTimer(None, 0, LOOK_EVERY_MS, None)
    renewed_at = time.monotonic()
    while _user32.GetMessageW(ctypes.byref(message), None, 0, 0) > 0:
        if message.message == HOLD_BEGAN:
            if any(map(keys.is_down, MENU_KEYS)):  # Alone, these open a menu as they come up.
                keys.send(keys.chord([keys.UNASSIGNED]))
        elif focus.is_out_of_reach():
            listener.lose_sight()
        elif time.monotonic() > renewed_at + RENEW_EVERY_S:
            hooks.install()
            renewed_at = time.monotonic()


class _Hooks:
    def __init__(self, listener: Listener) -> None:
        self._listener, self._installed = listener, list[int]()
        self._procedures = {
            con.WH_KEYBOARD_LL: _Procedure(_swallowing(self._on_key)),
            con.WH_MOUSE_LL: _Procedure(_swallowing(self._on_mouse)),
        }

    def install(self) -> None:
        module, old = win32api.GetModuleHandle(None), self._installed
        self._installed = [
            _user32.SetWindowsHookExW(kind, procedure, module, 0)
            for kind, procedure in self._procedures.items()
        ]
        if not all(self._installed):
            raise YazsesError(Fault.NO_HOTKEY_BACKEND)
        for hook in old:
            _user32.UnhookWindowsHookEx(hook)

    def _on_key(self, _message: int, address: int) -> bool:
        key = _Key.from_address(address)
        if key.extra == keys.OURS or (key.code == con.VK_LCONTROL and key.scan & MADE_UP):
            return False
        return self._move(key.code, not key.flags & LLKHF_UP)

    def _on_mouse(self, message: int, address: int) -> bool:
        if message in SIDE_BUTTONS:
            name = "mouse_back" if _Mouse.from_address(address).button == 1 else "mouse_forward"
            return self._move(keys.CODES[name], SIDE_BUTTONS[message])
        return message in BUTTONS and self._move(*BUTTONS[message])

    def _move(self, code: int, is_down: bool) -> bool:
        is_swallowed = self._listener.move(code, is_down)
        if is_down and self._listener.holds(code):
            win32api.PostThreadMessage(win32api.GetCurrentThreadId(), HOLD_BEGAN, 0, 0)
        return is_swallowed


def _swallowing(decide: Callable[[int, int], bool]) -> Callable[[int, int, int], int]:
    def procedure(action: int, message: int, address: int) -> int:
        if action == con.HC_ACTION and decide(message, address):
            return 1
        return int(_user32.CallNextHookEx(None, action, message, address))

    return procedure
