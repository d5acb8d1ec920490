"""The icon in the notification area, with its menu and its balloons. It has a thread of its own."""

import contextlib
import threading
from collections.abc import Callable, Sequence

import pywintypes
import win32con as con
import win32gui

from yazses.desktop.menu import Action, Badge, Item
from yazses.desktop.windows.icons import icon
from yazses.desktop.windows.messages import Handler, MessageWindow

CLICKED, CHANGED = con.WM_APP, con.WM_APP + 1
LONGEST_TIP, LONGEST_TITLE, LONGEST_BODY = 127, 63, 255
TASKBAR = ("Shell_TrayWnd", "NotifyIconOverflowWindow", "TopLevelWindowForOverflowXamlIsland")


class Tray:
    def __init__(self, items: Callable[[], list[Item]], act: Callable[[Action], None]) -> None:
        """Both functions are called on the tray's thread."""
        self._items, self._act = items, act
        self._look: tuple[Badge, str] = "closed", ""
        self._handle, self._is_up = 0, threading.Event()
        self._in_front = 0
        threading.Thread(target=self._run, name="tray", daemon=True).start()

    def show(self, badge: Badge, tip: str) -> None:
        if (badge, tip) != self._look:
            self._look = badge, tip
            self._post(CHANGED)

    def notify(self, title: str, body: str) -> bool:
        self._is_up.wait()
        balloon = "", body[:LONGEST_BODY], 0, title[:LONGEST_TITLE], win32gui.NIIF_NOSOUND
        return self._tell(win32gui.NIM_MODIFY, win32gui.NIF_INFO, 0, 0, *balloon)

    def close(self) -> None:
        self._is_up.wait()
        self._tell(win32gui.NIM_DELETE)
        self._post(con.WM_CLOSE)

    def _run(self) -> None:
        handlers: dict[int, Handler] = {
            CLICKED: self._on_click,
            CHANGED: lambda *_: self._draw(),
            win32gui.RegisterWindowMessage("TaskbarCreated"): lambda *_: self._draw(),
            con.WM_CLOSE: lambda *_: win32gui.PostQuitMessage(0),
        }
        try:
            window = MessageWindow(handlers)
            self._handle = window.handle
            self._draw()
        finally:
            self._is_up.set()
        with contextlib.closing(window):
            win32gui.PumpMessages()

    def _draw(self) -> None:
        """The icon is added again if Explorer has restarted, or was not yet there."""
        badge, tip = self._look
        parts = win32gui.NIF_ICON | win32gui.NIF_MESSAGE | win32gui.NIF_TIP
        values = parts, CLICKED, icon(badge), f"YazSes: {tip}"[:LONGEST_TIP]
        if not self._tell(win32gui.NIM_MODIFY, *values):
            self._tell(win32gui.NIM_ADD, *values)

    def _on_click(self, _: int, message: int) -> None:
        if message == con.WM_MOUSEMOVE and not self._is_the_taskbars(
            front := win32gui.GetForegroundWindow()
        ):
            self._in_front = front
        elif message in (con.WM_LBUTTONUP, con.WM_RBUTTONUP):
            self._open_menu()

    def _open_menu(self) -> None:
        """A menu closes at a click elsewhere only if its window is in front."""
        actions: list[Action] = []
        menu, (x, y) = _menu_of(self._items(), actions), win32gui.GetCursorPos()
        _bring_forward(self._handle)
        chosen = win32gui.TrackPopupMenu(menu, con.TPM_RETURNCMD, x, y, 0, self._handle, None)
        win32gui.DestroyMenu(menu)
        if chosen:
            _bring_forward(
                self._in_front
            )  # "Type again" is meant for the window that the user left.
            self._act(actions[chosen - 1])

    def _is_the_taskbars(self, window: int) -> bool:
        return not window or window == self._handle or win32gui.GetClassName(window) in TASKBAR

    def _tell(self, verb: int, *values: object) -> bool:
        try:
            win32gui.Shell_NotifyIcon(verb, (self._handle, 0, *values))
        except pywintypes.error:
            return False
        return True

    def _post(self, message: int) -> None:
        if self._handle:
            win32gui.PostMessage(self._handle, message, 0, 0)


def _menu_of(items: Sequence[Item], actions: list[Action]) -> int:
    menu = win32gui.CreatePopupMenu()
    for item in items:
        flags, number = con.MF_CHECKED * bool(item.is_chosen), 0
        if item.children:
            flags, number = con.MF_POPUP, _menu_of(item.children, actions)
        elif item.action:
            actions.append(item.action)
            number = len(actions)
        else:
            flags = con.MF_GRAYED if item.label else con.MF_SEPARATOR
        win32gui.AppendMenu(menu, flags, number, item.label.replace("&", "&&"))
    return int(menu)


def _bring_forward(window: int) -> None:
    with contextlib.suppress(pywintypes.error):
        win32gui.SetForegroundWindow(window)
