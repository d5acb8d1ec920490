"""Read what is typed into this process's terminal, without waiting for Enter."""

import contextlib
import os
import select
import termios
import tty
from collections.abc import Callable, Iterator
from typing import TextIO


@contextlib.contextmanager
def unheard(stream: TextIO) -> Iterator[None]:
    """What is typed meanwhile is neither shown nor left for the shell."""
    if not stream.isatty():
        yield
        return
    before = termios.tcgetattr(stream)
    try:
        tty.setcbreak(stream)
        yield
    finally:
        termios.tcsetattr(stream, termios.TCSAFLUSH, before)


def read_keys(terminal: int, type_them: Callable[[], None], wanted: bytes, wait_s: float) -> bytes:
    before, arrived = termios.tcgetattr(terminal), b""
    try:
        tty.setcbreak(terminal)
        type_them()
        while wanted not in arrived and select.select([terminal], [], [], wait_s)[0]:
            if not (more := os.read(terminal, 1024)):
                break
            arrived += more
    finally:
        termios.tcsetattr(terminal, termios.TCSAFLUSH, before)
    return arrived
