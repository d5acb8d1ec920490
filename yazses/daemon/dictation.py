"""Take each held clip to the window where it began, in order, and remember what was said."""

import logging

import anyio

from yazses.config.schema import Settings
from yazses.core.actions import LOCK_SCREEN, Target
from yazses.core.commands.interpreter import Mode
from yazses.core.faults import Fault, YazsesError
from yazses.core.microphone.terms import Fate, Purpose
from yazses.daemon.clip import Clip
from yazses.daemon.feedback import Feedback
from yazses.daemon.heap import return_free_memory
from yazses.daemon.listener import Listener
from yazses.daemon.typist import Typist
from yazses.wire import Dictation

log = logging.getLogger(__name__)

REMEMBERED = 20
UNTIDY_S = 10
"""A longer dictation leaves far more scratch on the heap than the next is likely to use."""
TIDY_AFTER_S = 5


class Dictations:
    def __init__(
        self, settings: Settings, listener: Listener, typist: Typist, feedback: Feedback
    ) -> None:
        self._settings = settings
        self._listener = listener
        self._typist = typist
        self._feedback = feedback
        self._under_way: list[Clip] = []
        self._history: list[Dictation] = []
        self._untidy = False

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
                target = tasks.create_task(self._typist.focus())
                heard = tasks.create_task(self._hear(clip))
                await target.wait()
                begun = await self._type_ahead(clip, target.return_value)
            if text := (dictation := heard.return_value).text:
                await self._feedback.changes.until(lambda: self._under_way[0] is clip)
                if clip.fate is Fate.DELIVER and begun is not None:
                    await self._type(dictation, target.return_value, self._mode(clip), begun)
                else:
                    self._typist.interpreter.latest = text
            if clip.fate is not Fate.DROP:
                _log_outcome(clip, text)
        except Exception:  # One dictation is a smaller loss than the daemon and its history.
            log.exception("clip %d failed", clip.number)
            self._feedback.tell(Fault.INTERNAL)
        finally:
            self._under_way.remove(clip)
            if clip.seconds > UNTIDY_S:
                self.tidy_later()
            self._history = [each for each in self._history if each.text][-REMEMBERED:]
            self._feedback.changes.announce()

    def tidy_later(self) -> None:
        """Give back the models' scratch, at a time when nobody waits for words."""
        self._untidy = True
        self._feedback.changes.announce()

    async def keep_tidy(self) -> None:
        while True:
            await self._feedback.changes.until(lambda: self._untidy)
            await anyio.sleep(TIDY_AFTER_S)
            if not self._under_way:
                self._untidy = False
                return_free_memory()

    def _mode(self, clip: Clip) -> Mode:
        if not self._settings.commands.enabled:
            return Mode.TEXT_ONLY
        if clip.purpose is Purpose.COMMAND:
            return Mode.COMMAND_ONLY
        return Mode.EITHER if self._settings.hotkey.command_key == "none" else Mode.TEXT_ONLY

    async def _hear(self, clip: Clip) -> Dictation:
        dictation = Dictation(await self._listener.words(clip), typed=False)
        if dictation.text:
            self._history.append(dictation)
        return dictation

    async def _type_ahead(self, clip: Clip, target: Target | None) -> str | None:
        """Type a long dictation's start while its end is read. None if the typing failed."""
        await clip.changes.until(lambda: clip.fate or clip.ended)
        is_next = clip.fate is Fate.DELIVER and self._under_way[0] is clip
        if not (is_next and target and clip.closed_words):
            return ""
        try:
            return await self._typist.begin(clip.closed_words, target, self._mode(clip))
        except YazsesError as error:
            self._feedback.tell(error.fault, error.detail)
            return None

    async def _type(
        self, dictation: Dictation, target: Target | None, mode: Mode, begun: str
    ) -> None:
        def remember(dictated: str) -> None:
            """A command dictates nothing, and so drops out of the history."""
            dictation.text = dictated

        try:
            if target in (None, LOCK_SCREEN):
                self._typist.interpreter.latest = dictation.text
            if target is None:
                raise YazsesError(Fault.NO_WINDOW)
            dictation.typed = await self._typist.hear(dictation.text, target, mode, remember, begun)
        except YazsesError as error:
            self._feedback.tell(error.fault, error.detail)


def _log_outcome(clip: Clip, text: str) -> None:
    waited_ms = (anyio.current_time() - clip.released_at) * 1e3
    message = "clip %d: %.1f s gave %d characters, %.0f ms after the release"
    log.info(message, clip.number, clip.seconds, len(text), waited_ms)
    log.debug("clip %d: heard %r", clip.number, text)
