"""Keep the names of the repositories that were dictated into, and renew them in the background.

Only a hold starts any work, and no hold waits for it. The names stay in memory, and out of the log.
"""

import contextlib
import logging
from collections.abc import Callable, Iterator
from pathlib import Path
from subprocess import DEVNULL

import anyio
import msgspec
from anyio import to_thread
from anyio.abc import TaskGroup

from yazses import system
from yazses.config.repository import root_of
from yazses.dictation.clip import Clip
from yazses.text.names import Index, Names

log = logging.getLogger(__name__)

MOST_REMEMBERED = 8
GIVE_UP_S = 120
FRESH_S = 30
FRESH_TIMES_LONGER = 20
"""Names stay fresh for this many times as long as they took to read, if that is longer."""


class Repository:
    def __init__(self) -> None:
        self.names = Names(Index())
        self.stale_at = float("-inf")


class Repositories:
    def __init__(self, tasks: TaskGroup) -> None:
        self._tasks = tasks
        self._known: dict[Path, Repository] = {}
        """The one that was used last comes last."""
        self._one_child = anyio.Lock()
        # A dead network mount can hold a thread for ever. It must not be one that decoding needs.
        self._finders = anyio.CapacityLimiter(2)

    @contextlib.contextmanager
    def following(self, clip: Clip) -> Iterator[Callable[[], Names]]:
        """Yield a function for any thread, which returns the clip's names as known so far."""
        repository = Repository()

        async def find() -> None:
            nonlocal repository
            await clip.changes.until(lambda: clip.program.kind in ("agent", "shell"))
            if clip.settings.vocabulary.from_repository and (root := await self._root_of(clip)):
                repository = self._use(root)

        finding = self._tasks.create_task(find())
        try:
            yield lambda: repository.names
        finally:
            finding.cancel()

    async def _root_of(self, clip: Clip) -> Path | None:
        return await to_thread.run_sync(
            root_of, clip.program.folder, abandon_on_cancel=True, limiter=self._finders
        )

    def _use(self, root: Path) -> Repository:
        repository = self._known[root] = self._known.pop(root, Repository())
        if len(self._known) > MOST_REMEMBERED:
            del self._known[next(iter(self._known))]
        if anyio.current_time() >= repository.stale_at:
            repository.stale_at = float("inf")
            self._tasks.start_soon(self._renew, root, repository)
        return repository

    async def _renew(self, root: Path, repository: Repository) -> None:
        async with self._one_child:
            started = anyio.current_time()
            try:
                with anyio.fail_after(GIVE_UP_S):
                    repository.names = await read_names(root)
            except (OSError, msgspec.DecodeError) as error:  # A timeout is an `OSError` too.
                log.warning("a repository's names were not read: %s", type(error).__name__)
            took_s = anyio.current_time() - started
        log.info("a repository has %d names, after %.1f s", len(repository.names), took_s)
        repository.stale_at = anyio.current_time() + max(FRESH_S, FRESH_TIMES_LONGER * took_s)


async def read_names(root: Path) -> Names:
    """The child's errors are dropped, because a traceback could hold a name."""
    command = "yazses.config.indexer", str(root)
    async with await system.children.start(*command, stdin=DEVNULL, stderr=DEVNULL) as child:
        system.children.lower_priority(child.pid)  # Its priority for the disk follows from this.
        assert child.stdout
        printed = b"".join([chunk async for chunk in child.stdout])
    return Names(msgspec.json.decode(printed, type=Index))
