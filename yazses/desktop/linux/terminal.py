"""Read what is typed into this process's terminal, without waiting for Enter."""

import os
import select
import termios
import tty
from collections.abc import Callable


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
