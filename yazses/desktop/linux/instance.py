"""Allow one daemon for each runtime folder, even if that folder is deleted while it runs."""

import fcntl
import os

from yazses import paths
from yazses.desktop.linux import lock
from yazses.desktop.posix.files import is_at
from yazses.faults import Fault, YazsesError


class Claim:
    """The lock that makes this process the one daemon. It is held until the process ends."""

    def __init__(self) -> None:
        self.socket_file = paths.socket_file()
        self._file = self.socket_file.with_name(lock.FILE_NAME)
        if lock.holders_of_deleted(self._file.parent):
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
    return lock.holders(paths.runtime_dir())
