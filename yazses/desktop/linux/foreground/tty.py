"""A pseudo-terminal, seen from its program's side: how it reads, and what it has yet to read."""

import contextlib
import fcntl
import os
import sys
import termios
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from yazses.desktop.keyboard import Sent

LOCAL_MODES, CONTROL_CHARACTERS = 3, 6
BRACKETED_SPACE = b"\x1b[200~ \x1b[201~"
ARRIVAL_S = 0.5
CLOCK_STEP_S = 8
"""Linux notes when a terminal's input is read, but only if that falls in a new step this long."""


class Tty(Struct, frozen=True):
    path: str

    def is_raw(self) -> bool:
        """Otherwise the kernel collects a line, and any line break hands it over."""
        return not self._modes() & termios.ICANON

    def hides_a_line(self) -> bool:
        """That is how `sudo`, `ssh` and getpass(3) ask for a password."""
        return self._modes() & (termios.ICANON | termios.ECHO) == termios.ICANON

    def has_unread_keys(self) -> bool:
        """Lines that were typed ahead, while a command runs, do not count."""
        with self._opened() as descriptor:
            return descriptor is not None and _unread(descriptor) > 0 and self.is_raw()

    def read_at(self) -> float:
        with contextlib.suppress(OSError):
            return Path(self.path).stat().st_atime
        return 0

    def watch_for_input(self) -> None:
        """Put `read_at` back to the step before, so that the very next key changes it."""
        with contextlib.suppress(OSError):
            times, step = Path(self.path).stat(), time.time() // CLOCK_STEP_S * CLOCK_STEP_S
            if times.st_atime >= step:
                os.utime(self.path, (step - 1 / (1 + times.st_atime - step), times.st_mtime))

    def gets_brackets(self, paste: Callable[[str], Sent]) -> tuple[Sent, bool]:
        """Paste a space, and see whether it comes in brackets. If it does, it is taken back.

        Only the terminal knows whether the program, perhaps at the far end of `ssh`, has asked for
        brackets. While we look, the kernel wakes no reader for so few bytes. A reader that is not
        waiting in poll(2) or the like gets them all the same, and the answer is then no.
        """
        with self._opened() as descriptor:
            if descriptor is None:
                return paste(" "), False
            with _waking_for_many_bytes(descriptor):
                sent, deadline = paste(" "), time.monotonic() + ARRIVAL_S
                while sent.count and not _unread(descriptor) and time.monotonic() < deadline:
                    time.sleep(0.005)
                time.sleep(0.02)  # A terminal may write the brackets and the space separately.
                is_whole = _unread(descriptor) == (size := len(BRACKETED_SPACE))
                return sent, is_whole and os.read(descriptor, size) == BRACKETED_SPACE

    def _modes(self) -> int:
        """Another user's terminal counts as being in the state that it starts in."""
        with self._opened() as descriptor, contextlib.suppress(termios.error):
            if descriptor is not None:
                return int(termios.tcgetattr(descriptor)[LOCAL_MODES])
        return termios.ICANON | termios.ECHO

    @contextlib.contextmanager
    def _opened(self) -> Iterator[int | None]:
        try:
            descriptor = os.open(self.path, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
        except OSError:
            yield None
            return
        try:
            yield descriptor
        finally:
            os.close(descriptor)


def _unread(descriptor: int) -> int:
    with contextlib.suppress(OSError):  # The terminal may have closed.
        return int.from_bytes(fcntl.ioctl(descriptor, termios.FIONREAD, bytes(4)), sys.byteorder)
    return 0


@contextlib.contextmanager
def _waking_for_many_bytes(descriptor: int) -> Iterator[None]:
    def set_least(count: object, tenths: object) -> tuple[object, object]:
        controls = (attributes := termios.tcgetattr(descriptor))[CONTROL_CHARACTERS]
        before = controls[termios.VMIN], controls[termios.VTIME]
        controls[termios.VMIN], controls[termios.VTIME] = count, tenths
        termios.tcsetattr(descriptor, termios.TCSANOW, attributes)
        return before

    before = set_least(255, 0)
    try:
        yield
    finally:
        set_least(*before)
