"""Which window has the keyboard, and what leads from it to its program."""

import contextlib

import psutil
import pywintypes
import win32gui
import win32process
from win32con import GW_OWNER

from yazses.actions import GRABBER, LOCK_SCREEN, Target, Window
from yazses.desktop.portable.foreground import name_of
from yazses.desktop.windows import security

CONSOLE, TAB = "ConsoleWindowClass", "PseudoConsoleWindow"
"""Windows names the first program in a console or a tab as the maker of these windows."""
LOCKERS = ("lockapp", "logonui")
MENUS = ("startmenuexperiencehost", "searchhost", "searchapp")


def focus() -> Target:
    """No window is in front while the lock screen or an administrator's prompt has the keys."""
    with contextlib.suppress(pywintypes.error):  # The window may close as we look.
        if window := win32gui.GetForegroundWindow():
            is_console = win32gui.GetClassName(window) == CONSOLE
            application = "conhost" if is_console else name_of(pid_of(window))
            if application in MENUS:
                return GRABBER
            return LOCK_SCREEN if application in LOCKERS else Target(window, application)
    return LOCK_SCREEN


def behind(window: int) -> Window:
    with contextlib.suppress(pywintypes.error, psutil.Error):
        pid, title = pid_of(window), win32gui.GetWindowText(window)
        if name_of(pid) == "conhost":  # It is the child of the program that it was started for.
            return Window(pid, title, window, (psutil.Process(pid).ppid(),))
        consoles = [window] if win32gui.GetClassName(window) == CONSOLE else _tabs(window)
        return Window(pid, title, window, tuple(map(pid_of, consoles)))
    return Window()


def is_out_of_reach() -> bool:
    window = win32gui.GetForegroundWindow()
    return not window or security.outranks_us(pid_of(window))


def pid_of(window: int) -> int:
    return int(win32process.GetWindowThreadProcessId(window)[1])


def _tabs(window: int) -> list[int]:
    """Windows Terminal owns a hidden window for each tab, even one that it did not start."""
    every: list[int] = []
    win32gui.EnumWindows(lambda each, found: found.append(each), every)
    tabs = []
    for each in every:
        with contextlib.suppress(pywintypes.error):
            if win32gui.GetClassName(each) == TAB and win32gui.GetWindow(each, GW_OWNER) == window:
                tabs.append(each)
    return tabs
