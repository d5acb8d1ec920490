"""One daemon per user. The kernel frees the lock however the daemon ends, so none goes stale."""

import fcntl
import os
import struct
from pathlib import Path

from yazses import paths
from yazses.core.faults import Fault, YazsesError

_FLOCK = struct.Struct("hhqqi4x")


def claim() -> None:
    """Become the one daemon, for the rest of this process's life."""
    paths.make_private(paths.runtime_dir())
    descriptor = os.open(_lock_file(), os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        os.close(descriptor)
        raise YazsesError(Fault.ALREADY_RUNNING) from error


def running_pid() -> int | None:
    """The lock's holder, as the kernel names it. Never call this in the daemon: it would unlock."""
    try:
        with _lock_file().open("rb") as file:
            answer = fcntl.fcntl(file, fcntl.F_GETLK, _FLOCK.pack(fcntl.F_WRLCK, 0, 0, 0, 0))
    except FileNotFoundError:
        return None
    kind, *_, pid = _FLOCK.unpack(answer)
    return None if kind == fcntl.F_UNLCK or pid <= 0 else int(pid)


def _lock_file() -> Path:
    return paths.runtime_dir() / "daemon.lock"
