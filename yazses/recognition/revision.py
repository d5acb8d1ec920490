"""Decode finished phrases again, exactly or with a better model, while the key stays down."""

import logging
from collections import deque

import anyio
from msgspec.structs import replace

from yazses.audio.recording import Recording, Speech
from yazses.recognition.background import decode_in_background
from yazses.recognition.engine import Context, Engine
from yazses.recognition.transcript import Transcript

log = logging.getLogger(__name__)


class Revision:
    """Nothing waits for it: at the release, what has not been revised stands as it is."""

    def __init__(self, recording: Recording, transcript: Transcript, engine: Engine) -> None:
        self._recording, self._transcript, self._engine = recording, transcript, engine
        self._waiting: deque[tuple[int, Speech, Context]] = deque()

    def add(self, speech: Speech, context: Context) -> None:
        """Queue the phrase that the transcript accepted last."""
        phrases = self._transcript.phrases
        self._waiting.append((len(phrases) - 1, speech, replace(context, draft=phrases[-1])))

    async def run(self) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._revise)
            await self._recording.changes.until(lambda: self._recording.released)
            tasks.cancel_scope.cancel()

    async def _revise(self) -> None:
        while True:
            await self._recording.changes.until(lambda: self._waiting)
            index, speech, context = self._waiting.popleft()
            try:
                result = await decode_in_background(self._engine, context, speech)
            except Exception:
                log.exception("a phrase failed to be revised")
                continue
            if not self._recording.released:
                log.debug("revised phrase %d", index + 1)
                self._transcript.revise(index, result.text)
