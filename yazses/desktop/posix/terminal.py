"""Read what is typed into this process's terminal, without waiting for Enter."""

import contextlib
import os
import select
import termios
import tty
from collections.abc import Callable, Iterator
from typing import TextIO


def unheard(stream: TextIO) -> contextlib.AbstractContextManager[None]:
    """What is typed meanwhile is neither shown nor left for the shell."""
    return _key_by_key(stream.fileno()) if stream.isatty() else contextlib.nullcontext()


def read_keys(terminal: int, type_them: Callable[[], None], wanted: bytes, wait_s: float) -> bytes:
    arrived = b""
    with _key_by_key(terminal):
        type_them()
        while wanted not in arrived and select.select([terminal], [], [], wait_s)[0]:
            if not (more := os.read(terminal, 1024)):
                break
            arrived += more
    return arrived


@contextlib.contextmanager
def _key_by_key(terminal: int) -> Iterator[None]:
    before = termios.tcgetattr(terminal)
    try:
        tty.setcbreak(terminal)
        yield
    finally:
        termios.tcsetattr(terminal, termios.TCSAFLUSH, before)
