"""Read what is typed into this process's console, without waiting for Enter."""

import contextlib
import msvcrt
import time
from collections.abc import Callable, Iterator
from typing import TextIO

POLL_S = 0.01


@contextlib.contextmanager
def unheard(stream: TextIO) -> Iterator[None]:
    """What is typed meanwhile is not left for the shell."""
    try:
        yield
    finally:
        while stream.isatty() and msvcrt.kbhit():
            msvcrt.getwch()


def read_keys(terminal: int, type_them: Callable[[], None], wanted: bytes, wait_s: float) -> bytes:
    type_them()
    arrived, deadline = b"", time.monotonic() + wait_s
    while wanted not in arrived and time.monotonic() < deadline:
        if msvcrt.kbhit():
            arrived += msvcrt.getwch().encode(errors="replace")
        else:
            time.sleep(POLL_S)
    return arrived
