"""Allow one daemon for each runtime folder, and find it by a note that it leaves there."""

import contextlib
import os

import psutil

from yazses import paths
from yazses.desktop.portable.foreground import REFUSALS
from yazses.faults import Fault, YazsesError

NOTE = "daemon.pid"


class Claim:
    """The lock that makes this process the one daemon. It is held until the process ends."""

    def __init__(self) -> None:
        from filelock import FileLock, Timeout  # Only the daemon needs it, and it is slow to load.

        self.socket_file = paths.socket_file()
        self._lock = FileLock(paths.make_private(self.socket_file.parent) / "daemon.lock")
        try:
            self._lock.acquire(blocking=False)
        except Timeout as error:
            raise YazsesError(Fault.ALREADY_RUNNING) from error
        self.renew()

    def renew(self) -> None:
        """Put the note back if it is gone, unless another daemon has left its own."""
        if not (pid := running_pid()):
            (paths.make_private(self.socket_file.parent) / NOTE).write_text(str(os.getpid()))
        elif pid != os.getpid():
            raise YazsesError(Fault.ALREADY_RUNNING)


def running_pid() -> int | None:
    """After a crash, the note's number may have passed to another program."""
    with contextlib.suppress(ValueError, *REFUSALS):
        process = psutil.Process(int((paths.runtime_dir() / NOTE).read_text()))
        *program, verb = process.cmdline()
        if verb == "daemon" and any("yazses" in word for word in program):
            return process.pid
    return None


def running_pids() -> list[int]:
    return [pid] if (pid := running_pid()) else []
