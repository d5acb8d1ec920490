"""Fetch Parakeet while a small model serves, and change over to it between two holds."""

from collections.abc import Callable

import anyio
from anyio.abc import TaskGroup

from yazses import wire
from yazses.dictation.events import DownloadChanged, Events, StatusEvent
from yazses.dictation.feedback import Feedback
from yazses.dictation.transcriber import Transcriber
from yazses.faults import Fault
from yazses.models import library, store
from yazses.models.catalogue import BEST, CATALOGUE
from yazses.models.downloads import Downloads

PROGRESS_EVERY_S = 1


class Changeover:
    def __init__(
        self,
        events: Events,
        feedback: Feedback,
        transcriber: Transcriber,
        downloads: Downloads,
        tasks: TaskGroup,
        is_busy: Callable[[], bool],
    ) -> None:
        self._events, self._feedback, self._transcriber = events, feedback, transcriber
        self._downloads, self._tasks, self._is_busy = downloads, tasks, is_busy
        self._one_at_a_time = anyio.Lock()
        self.download: wire.Download | None = None

    async def reconsider(self, *, download: bool) -> None:
        """Choose the model again, and return without waiting for a download or a change."""
        await self._events.until(StatusEvent, lambda: self._transcriber.engine)
        choice = await self._transcriber.choose()
        if choice.wants_download and download and not self.download:
            self._downloads.start(BEST)
            self._note_progress()
            self._tasks.start_soon(self._follow_download)
        elif choice.model == BEST:
            self._tasks.start_soon(self._change)

    async def follow_settings(self) -> None:
        """Load the model that the settings now choose. The present one serves until then."""
        await self._events.until(StatusEvent, lambda: self._transcriber.engine)
        async with self._one_at_a_time:
            if not await self._transcriber.is_up_to_date():
                await self._transcriber.load()

    async def _follow_download(self) -> None:
        while not await self._downloads.wait(BEST, PROGRESS_EVERY_S):
            self._note_progress()
        if BEST in library.present():
            await self._change()
        else:
            self._feedback.tell(Fault.PARAKEET_NOT_FETCHED)
        self.download = None
        self._events.publish(DownloadChanged())

    def _note_progress(self) -> None:
        total = CATALOGUE[BEST].megabytes
        arrived = total if BEST in library.present() else store.megabytes(store.partial(BEST))
        self.download = wire.Download(BEST, min(arrived, total), total)
        self._events.publish(DownloadChanged())

    async def _change(self) -> None:
        await self._events.until(StatusEvent, lambda: not self._is_busy())
        async with self._one_at_a_time:
            if self._transcriber.model != BEST:
                await self._transcriber.load()
                if self._transcriber.model == BEST:
                    self._feedback.notify("YazSes", "Dictation now uses Parakeet.")
