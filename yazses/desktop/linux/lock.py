"""Find the daemon by the lock that it holds. The kernel frees a lock however its holder ends.

A lock outlives its file's name, so a daemon is found even after its folder has been deleted.
"""

import contextlib
import fcntl
import os
import struct
from pathlib import Path

FILE_NAME = "daemon.lock"

_FLOCK = struct.Struct("hhqqi4x")


def holders(folder: Path) -> list[int]:
    """Return the pids of this user's daemons in `folder`. In a daemon, this would unlock it."""
    return list(dict.fromkeys([*holders_of_deleted(folder), *_holder(folder)]))


def holders_of_deleted(folder: Path) -> list[int]:
    """Return the daemons whose lock file was deleted. Linux still shows the name that it had."""
    name = f"{os.path.realpath(folder / FILE_NAME)} (deleted)"
    return [pid for pid in _writers() if _is_ours(pid) and name in _open_files(pid)]


def _holder(folder: Path) -> list[int]:
    try:
        descriptor = os.open(folder / FILE_NAME, os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        return []
    try:
        answer = fcntl.fcntl(descriptor, fcntl.F_GETLK, _FLOCK.pack(fcntl.F_WRLCK, 0, 0, 0, 0))
    finally:
        os.close(descriptor)
    kind, *_, pid = _FLOCK.unpack(answer)
    return [pid] if kind != fcntl.F_UNLCK and _is_ours(pid) else []


def _writers() -> set[int]:
    """Every process that holds a lock of our kind, on any file. See proc_locks(5)."""
    try:
        rows = [line.split() for line in Path("/proc/locks").read_text().splitlines()]
    except OSError:
        return set()
    return {int(row[4]) for row in rows if row[1:4] == ["POSIX", "ADVISORY", "WRITE"]}


def _is_ours(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}").stat().st_uid == os.getuid()
    except OSError:
        return False


def _open_files(pid: int) -> set[str]:
    names = set()
    with contextlib.suppress(OSError):  # The process may end, or close a file, as we look.
        for link in Path(f"/proc/{pid}/fd").iterdir():
            with contextlib.suppress(OSError):
                names.add(str(link.readlink()))
    return names
