"""Read across the cut before a clip's latest phrase, beside the reading of that phrase."""

import logging
from functools import partial

import anyio
from anyio.abc import TaskGroup

from yazses.daemon.aside import read_aside
from yazses.speech.audio import Audio
from yazses.speech.recognizer import Recognizer
from yazses.speech.seam import AFTER, Seam

log = logging.getLogger(__name__)


class Joining:
    """It is done 2 s into the phrase, so only a shorter last phrase makes the release wait."""

    def __init__(self, recognizer: Recognizer, tasks: TaskGroup) -> None:
        self._recognizer = recognizer
        self._tasks = tasks
        self._seam: Seam | None = None
        self._reading: anyio.TaskHandle[str] | None = None
        self._samples = 0

    def expect(self, seam: Seam | None) -> None:
        """Another phrase starts. One with no words leaves no `seam`, and the old one holds."""
        self._seam, self._samples = seam or self._seam, 0

    def prepare(self, audio: Audio, *, paused: bool) -> None:
        """Start on the phrase so far, if there is enough of it, or if that may be all."""
        samples = min(len(audio), AFTER)
        if self._seam and samples != self._samples and (paused or samples == AFTER):
            if self._reading:
                self._reading.cancel()
            self._reading = self._tasks.create_task(self._read(self._seam, audio))
            self._samples = samples

    async def across(self, audio: Audio) -> str:
        """The reading that leads into the whole phrase, or nothing if it is the first."""
        self.prepare(audio, paused=True)
        return await self._reading if self._reading else ""

    async def _read(self, seam: Seam, audio: Audio) -> str:
        try:
            return await read_aside(partial(seam.read, self._recognizer, audio))
        except Exception:
            log.exception("a join failed to decode")
            return ""
