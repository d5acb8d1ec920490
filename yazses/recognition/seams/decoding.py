"""Decode the sound on both sides of a seam, while the phrase after it is being decoded."""

import logging

import anyio
import numpy as np
from anyio.abc import TaskGroup

from yazses.audio.recording import Speech
from yazses.audio.samples import RATE, Samples, lull
from yazses.recognition.background import decode_in_background
from yazses.recognition.engine import Context, Engine

log = logging.getLogger(__name__)

BEFORE, AFTER = 4 * RATE, 2 * RATE
"""This much is decoded on each side. Only a last phrase shorter than `AFTER` delays typing."""


class SeamDecoder:
    def __init__(self, engine: Engine, tasks: TaskGroup) -> None:
        self._engine, self._tasks = engine, tasks
        self._before: tuple[Samples, Context] | None = None
        self._decoding: anyio.TaskHandle[str] | None = None
        self._samples_after = 0

    def follow(self, speech: Speech, words: str, language: str) -> None:
        """Note a finished phrase. If it had no words, the seam still begins in the one before."""
        self._samples_after = 0
        if words:
            samples, latest = speech.samples, len(speech.samples) - BEFORE
            start = lull(samples, latest - RATE, latest) if latest > RATE else 0
            draft = words[len(words) * start // len(samples) :]
            self._before = samples[start:], Context(language, draft=draft, starts_mid_sentence=True)

    def prepare(self, following: Speech, *, paused: bool) -> None:
        """Start once there is enough of the following phrase, or once that may be all of it."""
        after = following.samples[:AFTER]
        if self._before and len(after) != self._samples_after and (paused or len(after) == AFTER):
            if self._decoding:
                self._decoding.cancel()
            self._decoding = self._tasks.create_task(self._decode(*self._before, after))
            self._samples_after = len(after)

    async def across(self, following: Speech) -> str:
        """The text across the seam that leads into this phrase. The first phrase has none."""
        self.prepare(following, paused=True)
        return await self._decoding if self._decoding else ""

    async def _decode(self, before: Samples, context: Context, after: Samples) -> str:
        speech = Speech(np.concatenate([before, after]))
        try:
            return (await decode_in_background(self._engine, context, speech)).text
        except Exception:
            log.exception("a seam failed to decode")
            return ""
