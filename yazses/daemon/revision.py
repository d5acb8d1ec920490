"""Read a clip's closed phrases again, with care, for as long as the key stays down."""

import logging
from collections import deque
from functools import partial

import anyio

from yazses.daemon.aside import read_aside
from yazses.daemon.clip import Clip
from yazses.speech.audio import Audio
from yazses.speech.recognizer import Hint, Recognizer
from yazses.speech.stream import Transcript

log = logging.getLogger(__name__)


class Revision:
    """Nothing waits for it: at the release, what has not been revised stands as it is."""

    def __init__(self, clip: Clip, transcript: Transcript, recognizer: Recognizer) -> None:
        self._clip = clip
        self._transcript = transcript
        self._recognizer = recognizer
        self._waiting: deque[tuple[int, Audio, Hint]] = deque()

    def add(self, audio: Audio, hint: Hint) -> None:
        """Take on the phrase that the transcript accepted last."""
        self._waiting.append((len(self._transcript.phrases) - 1, audio, hint))

    async def run(self) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._revise)
            await self._clip.changes.until(lambda: self._clip.fate)
            tasks.cancel_scope.cancel()

    async def _revise(self) -> None:
        while True:
            await self._clip.changes.until(lambda: self._waiting)
            index, audio, hint = self._waiting.popleft()
            try:
                reading = await read_aside(partial(self._recognizer.read, audio, hint))
            except Exception:
                log.exception("clip %d: a phrase failed to be revised", self._clip.number)
                continue
            if not self._clip.fate:
                log.debug("clip %d: revised phrase %d", self._clip.number, index + 1)
                self._transcript.revise(index, reading)
                self._clip.closed_words = self._transcript.text
