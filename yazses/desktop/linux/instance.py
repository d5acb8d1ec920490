"""Allow one daemon for each runtime folder, and find that daemon by the lock that it holds.

The kernel frees a lock however its holder ends. A lock also outlives its file's name, so a daemon
is found even after its folder has been deleted.
"""

import contextlib
import fcntl
import os
import struct
from pathlib import Path

from yazses import paths
from yazses.faults import Fault, YazsesError

FILE_NAME = "daemon.lock"
_FLOCK = struct.Struct("hhqqi4x")
REPAIR_EVERY_S = 1.0
"""The daemon checks this often that its lock and its socket are still in their folder."""


class Claim:
    """The lock that makes this process the one daemon. It is held until the process ends."""

    def __init__(self) -> None:
        self.socket_file = paths.socket_file()
        self._file = self.socket_file.with_name(FILE_NAME)
        if holders_of_deleted(self._file.parent):
            raise YazsesError(Fault.ALREADY_RUNNING)
        self._descriptor = self._lock()

    def renew(self) -> None:
        """Put the lock back if it is gone. The old one is held until then, so there is no gap."""
        if not is_at(self._file, os.fstat(self._descriptor)):
            old, self._descriptor = self._descriptor, self._lock()
            os.close(old)

    def _lock(self) -> int:
        paths.make_private(self._file.parent)
        descriptor = os.open(self._file, os.O_RDWR | os.O_CREAT, 0o600)
        try:
            fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            os.close(descriptor)
            raise YazsesError(Fault.ALREADY_RUNNING) from error
        return descriptor


def running_pid() -> int | None:
    """Never call this in the daemon: closing the lock file there would release its lock."""
    return next(iter(running_pids()), None)


def running_pids() -> list[int]:
    """There can be several only if an older version lost its lock file and was started again."""
    return holders(paths.runtime_dir())


def is_at(path: Path, file: os.stat_result) -> bool:
    """Whether `path` still leads to that file."""
    try:
        return os.path.samestat(path.stat(), file)
    except OSError:
        return False
