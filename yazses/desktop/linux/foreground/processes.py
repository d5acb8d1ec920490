"""What /proc says of a process. It may end at any moment, and then all that it says is empty."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

PSEUDO_TERMINALS = 136


class Process(Struct, frozen=True):
    pid: int
    parent: int
    is_running: bool
    group: int
    device: str
    """The path of its pseudo-terminal, or empty if it has none."""
    foreground: int
    """The process group that this terminal gives its keys to."""

    def children(self) -> Iterator["Process"]:
        with contextlib.suppress(OSError):
            for thread in os.listdir(f"/proc/{self.pid}/task"):  # noqa: PTH208 It is faster.
                pids = _read(self.pid, f"task/{thread}/children").split()
                yield from filter(None, (process(int(pid)) for pid in pids))

    def lineage(self) -> Iterator["Process"]:
        """Yield this process, its parent, and so on."""
        yield self
        if self.parent and (parent := process(self.parent)):
            yield from parent.lineage()

    def arguments(self) -> list[str]:
        return _read(self.pid, "cmdline").rstrip("\0").split("\0")

    def environment(self) -> dict[str, str]:
        entries = (entry.partition("=") for entry in _read(self.pid, "environ").split("\0"))
        return {name: value for name, _, value in entries}

    def link(self, name: str) -> str:
        """Return its working folder for `cwd`, and its program's path for `exe`."""
        with contextlib.suppress(OSError):
            return str(Path(f"/proc/{self.pid}/{name}").readlink())
        return ""


def process(pid: int) -> Process | None:
    """See proc_pid_stat(5)."""
    if not (fields := _read(pid, "stat").rpartition(")")[2].split()):
        return None
    state, parent, group, _session, device, foreground, *_ = fields
    is_pseudo = os.major(number := int(device) % 2**32) == PSEUDO_TERMINALS
    path = f"/dev/pts/{os.minor(number)}" if is_pseudo else ""
    return Process(pid, int(parent), state in "RD", int(group), path, int(foreground))


def processes() -> Iterator[Process]:
    pids = (int(folder.name) for folder in Path("/proc").glob("[0-9]*"))
    return filter(None, map(process, pids))


def _read(pid: int, name: str) -> str:
    try:
        with open(f"/proc/{pid}/{name}", "rb", buffering=0) as file:  # noqa: PTH123 It is faster.
            return os.fsdecode(file.read())
    except OSError:
        return ""
