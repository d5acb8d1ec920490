"""Take each clip through recognition, text and typing, in order, and remember what was said."""

import logging
from collections.abc import Awaitable, Callable

import anyio

from yazses.actions import LOCK_SCREEN, Target
from yazses.dictation.clip import Clip
from yazses.dictation.delivery import Delivery
from yazses.dictation.events import ClipDone, Events
from yazses.dictation.feedback import Feedback
from yazses.dictation.history import Entry, History
from yazses.dictation.states import Disposition
from yazses.dictation.transcriber import Transcriber
from yazses.faults import Fault, YazsesError
from yazses.wire import Dictation

log = logging.getLogger(__name__)

Recipient = Callable[[Clip, Dictation], Awaitable[bool]]
"""It is offered a dictation before the focused window is, and says whether it took it."""


class Pipeline:
    def __init__(
        self,
        events: Events,
        feedback: Feedback,
        transcriber: Transcriber,
        delivery: Delivery,
        history: History,
    ) -> None:
        self._events, self._feedback = events, feedback
        self._transcriber, self._delivery = transcriber, delivery
        self._under_way: list[Clip] = []
        self._history = history
        self._entries: dict[Clip, Entry] = {}
        self.recipient_of: Callable[[Clip], Recipient | None] = lambda _clip: None

    @property
    def pending(self) -> int:
        return sum(clip.released and not clip.discarded for clip in self._under_way)

    @property
    def busy(self) -> bool:
        return bool(self.pending) or self._delivery.busy

    def add(self, clip: Clip) -> None:
        """Give the clip its place in the order. `run` must follow."""
        self._under_way.append(clip)

    def remember(self, words: str) -> Dictation:
        """Keep words that came in no hold. As the room may have said them, they are not stored."""
        dictation = Dictation(words, typed=False, raw=words)
        self._history.add(dictation, None)
        return dictation

    async def run(self, clip: Clip) -> None:
        try:
            recipient = self.recipient_of(clip)
            async with anyio.create_task_group() as tasks:
                target = tasks.create_task(self._delivery.aim(clip))
                heard = tasks.create_task(self._hear(clip))
                await target.wait()
                begun = "" if recipient else await self._type_ahead(clip, target.return_value)
            if text := (dictation := heard.return_value).text:
                await self._events.until(ClipDone, lambda: self._under_way[0] is clip)
                if clip.disposition is not Disposition.DELIVER or begun is None:
                    self._delivery.interpreter.latest = text
                # What comes before a mere pause is no whole reply, so a series is only typed.
                elif clip.series or not recipient or not await recipient(clip, dictation):
                    await self._type(clip, dictation, target.return_value, begun)
            if not clip.discarded:
                _log_outcome(clip, text)
        except Exception:  # One failed dictation must not take down the daemon and its history.
            log.exception("clip %d failed", clip.number)
            self._feedback.tell(Fault.INTERNAL)
        finally:
            self._under_way.remove(clip)
            if entry := self._entries.pop(clip, None):
                self._history.update(entry)
            self._events.publish(ClipDone(clip.seconds))

    async def _hear(self, clip: Clip) -> Dictation:
        words = ""
        try:
            words = await self._transcriber.words(clip)
            words = await self._delivery.without_the_stop(clip, words)
        finally:
            dictation = Dictation(words, typed=False, raw=words)
            if words or (clip.has_failed and not clip.discarded):
                self._entries[clip] = self._history.add(dictation, clip)
        return dictation

    async def _type_ahead(self, clip: Clip, target: Target | None) -> str | None:
        """Type a long dictation's start while its end is decoded. Return it, or None on failure."""
        await clip.changes.until(lambda: clip.released or not clip.live)
        is_next = clip.disposition is Disposition.DELIVER and self._under_way[0] is clip
        if clip.series or not (is_next and target and clip.transcript.text):
            return ""
        try:
            return await self._delivery.begin(clip, target)
        except YazsesError as error:
            self._feedback.tell(error.fault, error.detail)
            return None

    async def _type(
        self, clip: Clip, dictation: Dictation, target: Target | None, begun: str
    ) -> None:
        try:
            if target in (None, LOCK_SCREEN):
                self._delivery.interpreter.latest = dictation.text
            if target is None:
                raise YazsesError(Fault.NO_WINDOW)
            await self._delivery.finish(clip, dictation, target, begun)
        except YazsesError as error:
            if error.fault in (Fault.PASSWORD_PROMPT, Fault.SCREEN_LOCKED):
                self._entries[clip].is_secret = True
            if clip.series and error.fault is Fault.FOCUS_MOVED:  # As to another tmux pane.
                clip.series.has_lost_its_target = True
            self._feedback.tell(error.fault, error.detail)


def _log_outcome(clip: Clip, text: str) -> None:
    waited_ms = (anyio.current_time() - clip.released_at) * 1e3
    message = "clip %d: %.1f s gave %d characters, %.0f ms after the release"
    log.info(message, clip.number, clip.seconds, len(text), waited_ms)
    log.debug("clip %d: heard %r", clip.number, text)
