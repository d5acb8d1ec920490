"""Borrow the clipboard for one paste, and put back what was on it.

The text is only promised, so Windows asks us for it and we know when it has been fetched. To give
the clipboard back sooner would paste the user's old content.
"""

import contextlib
import ctypes
import time
from collections.abc import Iterator
from ctypes import wintypes

import pywintypes
import win32clipboard as board
import win32con as con
import win32event
import win32gui

from yazses.desktop.windows.focus import pid_of
from yazses.desktop.windows.messages import MessageWindow

PATIENCE_S = 3.0
READING_S, DOUBTFUL_S = 0.1, 1.0
"""A window may read the text twice. If another program has fetched it, the window is not heard."""
LOOK_EVERY_MS = 10
UNLISTED = (
    "ExcludeClipboardContentFromMonitorProcessing",
    "CanIncludeInClipboardHistory",
    "CanUploadToCloudClipboard",
)
"""These keep the words out of clipboard managers, Win+V's history and Microsoft's cloud."""
NOT_MEMORY = {
    *(con.CF_BITMAP, con.CF_PALETTE, con.CF_METAFILEPICT, con.CF_ENHMETAFILE),
    *range(con.CF_OWNERDISPLAY, con.CF_GDIOBJLAST + 1),
}
"""These cannot be copied as bytes. Windows makes a bitmap again from its other formats."""
OF_THE_OWNER = ("DataObject", "Ole Private Data")
"""These point into the program that made the copy, which no longer owns the clipboard."""
GMEM_MOVEABLE = 0x2

_user32, _kernel32 = ctypes.WinDLL("user32"), ctypes.WinDLL("kernel32")
_user32.GetClipboardData.restype = _kernel32.GlobalAlloc.restype = wintypes.HANDLE
_user32.GetOpenClipboardWindow.restype = _user32.GetClipboardOwner.restype = wintypes.HWND
_user32.SetClipboardData.argtypes = wintypes.UINT, wintypes.HANDLE
_kernel32.GlobalAlloc.argtypes = wintypes.UINT, ctypes.c_size_t
_kernel32.GlobalLock.restype, _kernel32.GlobalSize.restype = wintypes.LPVOID, ctypes.c_size_t
for _function in (_kernel32.GlobalLock, _kernel32.GlobalUnlock, _kernel32.GlobalSize):
    _function.argtypes = (wintypes.HANDLE,)


class Loan:
    """Use it on one thread, and close it."""

    def __init__(self, text: str) -> None:
        self._text = text.replace("\n", "\r\n")
        self._reader: int | None = None
        """The process that has fetched the text, or 0 if it has not said who it is."""
        self._window = MessageWindow({con.WM_RENDERFORMAT: self._hand_over})
        try:
            with self._opened():
                self._before = _contents()
                _replace({})
                _user32.SetClipboardData(con.CF_UNICODETEXT, None)
        except BaseException:
            self._window.close()
            raise

    def is_fetched_by(self, pid: int) -> bool:
        """Wait for that, now that the keys to paste have been sent."""
        was_early, deadline = self._reader is not None, time.monotonic() + PATIENCE_S
        while self._reader is None and time.monotonic() < deadline:
            _pump()
        is_sure = not was_early and self._reader in (0, None, pid)
        deadline = time.monotonic() + (READING_S if is_sure else DOUBTFUL_S)
        while time.monotonic() < deadline:
            _pump()
        return self._reader is not None

    def close(self) -> None:
        """If the user has copied something meanwhile, that stays."""
        with contextlib.closing(self._window), self._opened():
            if _user32.GetClipboardOwner() == self._window.handle:
                _replace(self._before)

    def _hand_over(self, kind: int, _: int) -> None:
        window = _user32.GetOpenClipboardWindow()
        self._reader = pid_of(window) if window else 0
        _put(kind, f"{self._text}\0".encode("utf-16-le"))

    @contextlib.contextmanager
    def _opened(self) -> Iterator[None]:
        """One program at a time has it open, and that one may be waiting for our text."""
        deadline = time.monotonic() + PATIENCE_S
        while True:
            try:
                board.OpenClipboard(self._window.handle)
                break
            except pywintypes.error:
                if time.monotonic() > deadline:
                    raise
                _pump()
        try:
            yield
        finally:
            board.CloseClipboard()


def _pump() -> None:
    win32event.MsgWaitForMultipleObjects([], False, LOOK_EVERY_MS, win32event.QS_ALLINPUT)
    win32gui.PumpWaitingMessages()


def _contents() -> dict[int, bytes]:
    skipped = NOT_MEMORY | set(map(board.RegisterClipboardFormat, OF_THE_OWNER))
    contents, kind = {}, 0
    while kind := _user32.EnumClipboardFormats(kind):
        memory = kind not in skipped and _user32.GetClipboardData(kind)
        if memory and (start := _kernel32.GlobalLock(memory)):
            contents[kind] = ctypes.string_at(start, _kernel32.GlobalSize(memory))
            _kernel32.GlobalUnlock(memory)
    return contents


def _replace(contents: dict[int, bytes]) -> None:
    """What is put back is unlisted too, as the history has it already."""
    board.EmptyClipboard()
    marks = {board.RegisterClipboardFormat(name): bytes(4) for name in UNLISTED}
    for kind, data in (contents | marks).items():
        _put(kind, data)


def _put(kind: int, data: bytes) -> None:
    memory = _kernel32.GlobalAlloc(GMEM_MOVEABLE, len(data))
    if start := _kernel32.GlobalLock(memory):
        ctypes.memmove(start, data, len(data))
        _kernel32.GlobalUnlock(memory)
        _user32.SetClipboardData(kind, memory)
