"""The downloads that a daemon has been asked for.

Each runs in a child process, as converting a model takes more memory than the daemon should keep.
"""

import logging
import subprocess

import anyio
from anyio.abc import TaskGroup

from yazses import system
from yazses.changes import Changes

log = logging.getLogger(__name__)


class Downloads:
    def __init__(self, tasks: TaskGroup) -> None:
        self._tasks, self._changes = tasks, Changes()
        self.running: set[str] = set()

    def start(self, name: str) -> None:
        if name not in self.running:
            self.running.add(name)
            self._tasks.start_soon(self._fetch, name)

    async def wait(self, name: str, seconds: float) -> bool:
        """Return whether the download has ended, well or badly."""
        with anyio.move_on_after(seconds):
            await self._changes.until(lambda: name not in self.running)
        return name not in self.running

    async def _fetch(self, name: str) -> None:
        command = "yazses", "models", "download", name
        try:
            async with await system.children.start(*command, stdout=subprocess.DEVNULL) as child:
                system.children.lower_priority(child.pid)
                assert child.stderr
                said = b"".join([chunk async for chunk in child.stderr])
                if await child.wait():
                    log.warning("%s", said.decode(errors="replace").strip().split("\n")[-1])
        except OSError as error:
            log.warning("the download did not start: %s", error)
        finally:
            self.running.remove(name)
            self._changes.announce()
