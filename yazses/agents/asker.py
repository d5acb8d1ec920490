"""Say a text or ask a question, for a program that calls for it."""

import contextlib
import logging
from collections.abc import Callable, Iterator
from itertools import count

import anyio

from yazses import system, wire
from yazses.agents.budget import Budget
from yazses.agents.speakable import speakable
from yazses.agents.speech import Speech
from yazses.characters import has_words, typable
from yazses.config.current import Configuration
from yazses.dictation.events import Events, QuestionDone
from yazses.dictation.feedback import Feedback
from yazses.dictation.recorder import Recorder
from yazses.faults import Fault, YazsesError
from yazses.wire import Update

log = logging.getLogger(__name__)

LABEL = "An MCP client asks:"


class Asker:
    def __init__(
        self,
        config: Configuration,
        events: Events,
        feedback: Feedback,
        recorder: Recorder,
        speech: Speech,
    ) -> None:
        self._config, self._events, self._feedback = config, events, feedback
        self._recorder, self._speech = recorder, speech
        self._budget = Budget(config.settings.mcp.ask_human_per_hour)

    async def warm(self) -> None:
        if self._config.settings.mcp.ask_human and not self._config.settings.mcp.privacy_mode:
            try:
                await self._speech.player.prepare(LABEL)
            except YazsesError as error:
                self._feedback.tell(error.fault, error.detail)

    async def say(self, text: str) -> None:
        try:
            await self._speech.player.prepare("")
            with self._speech.conversation(question=False) as talk:
                await self._speech.speak(talk, [], speakable(text))
        finally:
            self._speech.rest()

    async def ask(self, call: wire.Ask, update: Update) -> wire.Answer:
        if self._config.settings.mcp.privacy_mode:
            raise YazsesError(Fault.ASKING_IS_PRIVATE)
        if not self._config.settings.mcp.ask_human:
            raise YazsesError(Fault.ASKING_IS_OFF)
        question = typable(call.question).strip()
        if not has_words(question):
            raise YazsesError(Fault.BAD_ARGUMENTS)
        label = await self._speech.player.prepare(LABEL)
        await self._recorder.check()
        if fault := self._feedback.missing.get("microphone"):
            raise YazsesError(fault)

        log.debug("asking %r", question)
        with self._speech.conversation(question=True) as talk, self._reservation() as charge:

            def interrupted() -> None:
                charge()
                self._feedback.notify(LABEL, question)

            async with anyio.create_task_group() as tasks:
                tasks.start_soon(count_seconds, update)
                text = speakable(call.question)
                await self._speech.speak(talk, label, text, interrupted, then_listens=True)
                timeout_s = min(call.timeout_s, wire.LONGEST_ANSWER_S)
                hands_free = not self._config.settings.mcp.answer_by_hold_only
                answer = await self._speech.listen(talk, timeout_s, hands_free=hands_free)
                tasks.cancel_scope.cancel()
        log.info("question %s", answer.outcome.replace("_", " "))
        self._events.publish(QuestionDone())
        if answer.text:
            log.debug("heard the answer %r", answer.text)
            self._feedback.notify("Your answer was sent:", answer.text)
        return answer

    @contextlib.contextmanager
    def _reservation(self) -> Iterator[Callable[[], None]]:
        """Reserve a question and yield a function that charges it. Otherwise it is given back."""
        self._budget.per_hour = self._config.settings.mcp.ask_human_per_hour
        self._budget.reserve(system.process.uptime_s())
        with contextlib.ExitStack() as uncharged:
            uncharged.callback(self._budget.release)

            def charge() -> None:
                uncharged.pop_all()
                self._budget.commit(system.process.uptime_s())

            yield charge


async def count_seconds(update: Update) -> None:
    for seconds in count():
        await update(wire.Progress(seconds))
        await anyio.sleep(1)
