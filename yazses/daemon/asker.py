"""Speak to the user, and listen for an answer."""

import contextlib
import logging
import time
from collections.abc import Callable, Iterator
from itertools import count

import anyio

from yazses import wire
from yazses.config.schema import Settings
from yazses.core.budget import Budget
from yazses.core.faults import Fault, YazsesError
from yazses.core.microphone import terms as mic
from yazses.core.phrasing import frames
from yazses.core.text import has_words, typable
from yazses.daemon.clip import Clip
from yazses.daemon.coordinator import Coordinator
from yazses.daemon.heap import return_free_memory
from yazses.daemon.mouth import Mouth
from yazses.daemon.turn import Turn
from yazses.wire import Update

log = logging.getLogger(__name__)

LABEL = "An MCP client asks:"
ANSWER_ENDS_AFTER = frames(1.2)
ECHO_S = 0.15
"""For a wireless speaker's delay and the room's echo to pass before the microphone opens."""
SLOWEST_SPEECH_S_PER_CHARACTER = 0.5
FAULTS = {
    mic.Outcome.INTERRUPTED: Fault.INTERRUPTED,
    mic.Outcome.DEVICE_LOST: Fault.NO_MICROPHONE,
}


class Asker:
    def __init__(self, settings: Settings, parts: Coordinator) -> None:
        self._settings = settings.mcp
        self._parts = parts
        self._mouth = Mouth(settings.tts)
        self._budget = Budget(settings.mcp.ask_human_per_hour)

    async def warm(self) -> None:
        if self._settings.ask_human and not self._settings.privacy_mode:
            await self._parts.feedback.changes.until(lambda: self._parts.listener.recognizer)
            try:
                await self._mouth.prepare(LABEL)
            except YazsesError as error:
                self._parts.feedback.tell(error.fault, error.detail)

    async def say(self, text: str) -> None:
        try:
            await self._mouth.prepare("")
            with self._turn(question=False) as turn:
                await self._speak(turn, "", typable(text), lambda: None)
        finally:
            if not self._settings.ask_human and not self._parts.turn:
                self._mouth.unload()  # It is larger than all the rest of the daemon.
                return_free_memory()

    async def ask(self, call: wire.Ask, update: Update) -> wire.Answer:
        if self._settings.privacy_mode:
            raise YazsesError(Fault.ASKING_IS_PRIVATE)
        if not self._settings.ask_human:
            raise YazsesError(Fault.ASKING_IS_OFF)
        question = typable(call.question).strip()
        if not has_words(question):
            raise YazsesError(Fault.BAD_ARGUMENTS)
        await self._mouth.prepare(LABEL)
        await self._parts.capture.check()
        if fault := self._parts.feedback.missing.get("microphone"):
            raise YazsesError(fault)

        log.debug("asking %r", question)
        with self._turn(question=True) as turn, self._reservation() as charge:

            def interrupted() -> None:
                charge()
                self._parts.feedback.notify(LABEL, question)

            async with anyio.create_task_group() as tasks:
                tasks.start_soon(_count_seconds, update)
                await self._speak(turn, LABEL, question, interrupted)
                answer = await self._listen(turn, min(call.timeout_s, wire.LONGEST_ANSWER_S))
                tasks.cancel_scope.cancel()
        log.info("question %s", answer.outcome.replace("_", " "))
        self._parts.dictations.tidy_later()
        if answer.text:
            log.debug("heard the answer %r", answer.text)
            self._parts.feedback.notify("Your answer was sent:", answer.text)
        return answer

    @contextlib.contextmanager
    def _turn(self, *, question: bool) -> Iterator[Turn]:
        turn = self._parts.take_turn(question=question)
        try:
            yield turn
        finally:
            self._parts.end_turn()

    @contextlib.contextmanager
    def _reservation(self) -> Iterator[Callable[[], None]]:
        """Yields the function that charges for it. Uncharged, it goes back to the budget."""
        self._budget.reserve(_now())
        with contextlib.ExitStack() as uncharged:
            uncharged.callback(self._budget.release)

            def charge() -> None:
                uncharged.pop_all()
                self._budget.commit(_now())

            yield charge

    async def _speak(self, turn: Turn, label: str, text: str, on_sound: Callable[[], None]) -> None:
        with anyio.move_on_after(30 + len(text) * SLOWEST_SPEECH_S_PER_CHARACTER) as stuck:
            await self._mouth.speak(await self._mouth.prepare(label), text, turn.hush, on_sound)
            await anyio.sleep(ECHO_S)
        if turn.outcome:
            raise YazsesError(Fault.INTERRUPTED)
        if stuck.cancelled_caught:
            raise YazsesError(Fault.NO_SPEAKER)

    async def _listen(self, turn: Turn, timeout_s: float) -> wire.Answer:
        self._parts.listen(hands_free=not self._settings.answer_by_hold_only)
        text = ""
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._keep_time, timeout_s)
            for index in count():
                await turn.changes.until(lambda: turn.outcome or turn.clips[index:])  # noqa: B023
                if not turn.clips[index:]:
                    break
                tasks.start_soon(self._end_at_silence, turn.clips[index])
                text = await self._parts.listener.words(turn.clips[index])
            tasks.cancel_scope.cancel()
        if turn.outcome in FAULTS and not text:
            raise YazsesError(FAULTS[turn.outcome])
        if turn.outcome is mic.Outcome.DECLINED:
            return wire.Answer("declined")
        return wire.Answer("answered", text) if text else wire.Answer("no_answer")

    async def _keep_time(self, timeout_s: float) -> None:
        """Someone who is holding the key may finish, but not past the limit for every question."""
        await anyio.sleep(timeout_s)
        self._parts.handle(mic.WaitedEnough(even_if_held=False))
        await anyio.sleep(wire.LONGEST_ANSWER_S - timeout_s)
        self._parts.handle(mic.WaitedEnough(even_if_held=True))

    async def _end_at_silence(self, clip: Clip) -> None:
        """A cough is not an answer, so it takes words before the silence."""
        await clip.changes.until(
            lambda: clip.words_so_far and clip.stream.quiet >= ANSWER_ENDS_AFTER
        )
        self._parts.handle(mic.FellSilent(clip.number))


async def _count_seconds(update: Update) -> None:
    for seconds in count():
        await update(wire.Progress(seconds))
        await anyio.sleep(1)


def _now() -> float:
    """Unlike the monotonic clock, this one runs during a suspend."""
    return time.clock_gettime(time.CLOCK_BOOTTIME)
