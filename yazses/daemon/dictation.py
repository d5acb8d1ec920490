"""Take each held clip to the window where it began, in order, and remember what was said."""

import logging
from collections import deque

import anyio

from yazses.core.actions import Target
from yazses.core.faults import Fault, YazsesError
from yazses.core.microphone.terms import Fate
from yazses.daemon.clip import Clip
from yazses.daemon.desk import Desk
from yazses.daemon.feedback import Feedback
from yazses.daemon.listener import Listener
from yazses.daemon.typist import Typist
from yazses.wire import Dictation

log = logging.getLogger(__name__)

REMEMBERED = 20


class Dictations:
    def __init__(self, listener: Listener, desk: Desk, typist: Typist, feedback: Feedback) -> None:
        self._listener = listener
        self._desk = desk
        self._typist = typist
        self._feedback = feedback
        self._under_way: list[Clip] = []
        self._history: deque[Dictation] = deque(maxlen=REMEMBERED)

    @property
    def pending(self) -> int:
        return sum(clip.fate in (Fate.DELIVER, Fate.KEEP) for clip in self._under_way)

    def latest(self, n: int) -> Dictation:
        if n > len(self._history):
            raise YazsesError(Fault.NO_SUCH_DICTATION)
        return self._history[-n]

    def add(self, clip: Clip) -> None:
        """Take a place in the order. `deliver` must follow."""
        self._under_way.append(clip)

    async def deliver(self, clip: Clip) -> None:
        try:
            async with anyio.create_task_group() as tasks:
                target = tasks.create_task(self._target())
                text = await self._listener.words(clip)
            if text:
                self._history.append(dictation := Dictation(text, typed=False))
                await self._feedback.changes.until(lambda: self._under_way[0] is clip)
                if clip.fate is Fate.DELIVER:
                    await self._type(dictation, target.return_value)
            if clip.fate is not Fate.DROP:
                _log_outcome(clip, text)
        finally:
            self._under_way.remove(clip)
            self._feedback.changes.announce()

    async def _target(self) -> Target | None:
        try:
            return await self._desk.focus()
        except YazsesError:
            return None

    async def _type(self, dictation: Dictation, target: Target | None) -> None:
        try:
            if target is None:
                raise YazsesError(Fault.NO_WINDOW)
            await self._typist.type(dictation.text, target)
            dictation.typed = True
        except YazsesError as error:
            self._feedback.tell(error.fault, error.detail)


def _log_outcome(clip: Clip, text: str) -> None:
    waited_ms = (anyio.current_time() - clip.released_at) * 1e3
    message = "clip %d: %.1f s gave %d characters, %.0f ms after the release"
    log.info(message, clip.number, clip.seconds, len(text), waited_ms)
    log.debug("clip %d: heard %r", clip.number, text)
