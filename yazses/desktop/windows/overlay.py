"""The overlay's process: a Tk window that can get neither the focus nor a click."""

import contextlib
import ctypes
import os
import sys
import threading
import tkinter
import traceback
import winreg
from collections.abc import Callable

import msgspec
import win32api
import win32con as con
import win32gui

from yazses.client import Client
from yazses.desktop.overlay.look import Look
from yazses.desktop.overlay.timing import Overlay
from yazses.desktop.windows.pill import CLEAR, Pill

ABOVE_THE_EDGE = 48
PERSONALISED = r"Software\Microsoft\Windows\CurrentVersion\Themes\Personalize"
UNTOUCHABLE = con.WS_EX_NOACTIVATE | con.WS_EX_TRANSPARENT | con.WS_EX_TOOLWINDOW
PER_MONITOR_SCALE = 2
USUAL_DPI = 96


class View:
    def __init__(self, root: tkinter.Tk) -> None:
        self._root, self._pill = root, Pill(root)
        self._area, self._scale = (0, 0, 0, 0), 1.0
        root.withdraw()
        root.title("YazSes overlay")
        root.overrideredirect(True)
        root.attributes("-topmost", True, "-transparentcolor", CLEAR)
        root.update_idletasks()
        frame = int(root.frame(), 16)
        style = win32gui.GetWindowLong(frame, con.GWL_EXSTYLE)
        win32gui.SetWindowLong(frame, con.GWL_EXSTYLE, style | UNTOUCHABLE)

    def show(self, look: Look, *, was_hidden: bool) -> None:
        if was_hidden:
            self._find_the_active_monitor()
        width, height = self._pill.draw(look, self._scale, is_dark=_is_dark())
        left, _, right, bottom = self._area
        x, y = (left + right - width) // 2, bottom - height - round(ABOVE_THE_EDGE * self._scale)
        self._root.geometry(f"{width}x{height}+{x}+{y}")
        if was_hidden:
            self._root.deiconify()

    def hide(self) -> None:
        self._root.withdraw()

    def add_level(self, loudness: float) -> None:
        self._pill.add_level(loudness)

    def repeat(self, milliseconds: int, tick: Callable[[], bool]) -> None:
        def again() -> None:
            if tick():
                self._root.after(milliseconds, again)

        self._root.after(milliseconds, again)

    def _find_the_active_monitor(self) -> None:
        front = win32gui.GetForegroundWindow()
        monitor = win32api.MonitorFromWindow(front, con.MONITOR_DEFAULTTOPRIMARY)
        dpi, handle = ctypes.c_uint(USUAL_DPI), ctypes.c_void_p(int(monitor))
        ctypes.windll.shcore.GetDpiForMonitor(handle, 0, ctypes.byref(dpi), ctypes.byref(dpi))
        self._area, self._scale = win32api.GetMonitorInfo(monitor)["Work"], dpi.value / USUAL_DPI


def _is_dark() -> bool:
    with (
        contextlib.suppress(OSError),
        winreg.OpenKey(winreg.HKEY_CURRENT_USER, PERSONALISED) as key,
    ):
        return not winreg.QueryValueEx(key, "AppsUseLightTheme")[0]
    return False


def main() -> None:
    ctypes.windll.shcore.SetProcessDpiAwareness(PER_MONITOR_SCALE)
    root = tkinter.Tk()
    overlay = Overlay(View(root), show_words=sys.argv[1] == "words")

    def follow() -> None:
        """Tk carries each call over to its own thread, so nothing has to poll."""
        for status in Client().follow(live=True):
            root.after(0, overlay.hear, msgspec.to_builtins(status))

    # Tk would only print an error and go on, with a stale window. The daemon starts a new process.
    def fail(*_: object) -> None:
        traceback.print_exc()
        os._exit(1)

    root.report_callback_exception = threading.excepthook = fail
    root.after(0, threading.Thread(target=follow, daemon=True).start)
    root.mainloop()


if __name__ == "__main__":
    main()
