"""Ask the daemon to stop, and hear of it there. Windows has no signal for that, but has events."""

import asyncio
import contextlib
import os
import signal
import threading
from collections.abc import AsyncIterator, Iterator

import anyio
import psutil
import pywintypes
import win32event

from yazses.desktop.windows import security

EVENT = "Global\\yazses-stop-{pid}"


@contextlib.contextmanager
def requests() -> Iterator[AsyncIterator[object]]:
    asked = win32event.CreateEvent(security.private(), False, False, EVENT.format(pid=os.getpid()))
    sender, receiver = anyio.create_memory_object_stream[None](float("inf"))
    loop = asyncio.get_running_loop()

    def relay() -> None:
        while True:
            win32event.WaitForSingleObject(asked, win32event.INFINITE)
            loop.call_soon_threadsafe(sender.send_nowait, None)

    for key in (signal.SIGINT, signal.SIGBREAK):
        signal.signal(key, lambda *_: win32event.SetEvent(asked))
    threading.Thread(target=relay, name="stop", daemon=True).start()
    with sender, receiver:
        yield receiver


def ask(pid: int) -> None:
    try:
        event = win32event.OpenEvent(win32event.EVENT_MODIFY_STATE, False, EVENT.format(pid=pid))
        win32event.SetEvent(event)
    except pywintypes.error:  # It is still starting, and so has nothing to finish.
        kill(pid)


def kill(pid: int) -> None:
    with contextlib.suppress(psutil.Error):
        psutil.Process(pid).kill()
