"""Give back the memory that the models used as scratch, at a time when nobody waits for words."""

from collections.abc import Callable

import anyio

from yazses import system
from yazses.dictation.events import ClipDone, Events, QuestionDone

TRIM_AFTER_CLIP_S = 10
"""A clip longer than this leaves far more scratch memory than the next is likely to use."""
TRIM_DELAY_S = 5


class MemoryTrimmer:
    def __init__(self, events: Events, is_busy: Callable[[], bool]) -> None:
        self._events, self._is_busy, self._is_due = events, is_busy, False
        events.subscribe(ClipDone, self._on_done)
        events.subscribe(QuestionDone, self._on_done)

    async def run(self) -> None:
        while True:
            await self._events.until(ClipDone | QuestionDone, lambda: self._is_due)
            await anyio.sleep(TRIM_DELAY_S)
            if not self._is_busy():
                self._is_due = False
                system.memory.return_free_memory()

    def _on_done(self, done: ClipDone | QuestionDone) -> None:
        self._is_due |= isinstance(done, QuestionDone) or done.seconds > TRIM_AFTER_CLIP_S
