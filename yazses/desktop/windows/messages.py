"""A hidden window, for the messages that Windows sends to nothing else."""

import functools
from collections.abc import Callable

import win32api
import win32gui

Handler = Callable[[int, int], None]
"""It gets a message's two parameters."""

_handlers: dict[int, dict[int, Handler]] = {}


class MessageWindow:
    """It belongs to the thread that makes it, which must pump its messages and close it."""

    def __init__(self, handlers: dict[int, Handler]) -> None:
        module = win32api.GetModuleHandle(None)
        self.handle: int = win32gui.CreateWindow(
            _class(), "YazSes", 0, 0, 0, 0, 0, 0, 0, module, None
        )
        _handlers[self.handle] = handlers

    def close(self) -> None:
        del _handlers[self.handle]
        win32gui.DestroyWindow(self.handle)


@functools.cache
def _class() -> int:
    kind = win32gui.WNDCLASS()
    kind.hInstance, kind.lpszClassName = win32api.GetModuleHandle(None), "YazSes"
    kind.lpfnWndProc = _handle
    return int(win32gui.RegisterClass(kind))


def _handle(window: int, message: int, first: int, second: int) -> int:
    if handler := _handlers.get(window, {}).get(message):
        handler(first, second)
        return 0
    return int(win32gui.DefWindowProc(window, message, first, second))
