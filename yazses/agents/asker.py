"""Speak to the user, and listen for an answer."""

import contextlib
import logging
from collections.abc import Callable, Iterator
from itertools import count

import anyio

from yazses import system, wire
from yazses.agents.budget import Budget
from yazses.agents.playback import VoicePlayer
from yazses.audio.phrasing import frames
from yazses.characters import has_words, typable
from yazses.config.current import Configuration
from yazses.dictation import states as mic
from yazses.dictation.clip import Clip
from yazses.dictation.conversation import Conversation
from yazses.dictation.coordinator import Coordinator
from yazses.dictation.events import Events, QuestionDone
from yazses.dictation.feedback import Feedback
from yazses.dictation.recorder import Recorder
from yazses.dictation.transcriber import Transcriber
from yazses.faults import Fault, YazsesError
from yazses.wire import Update

log = logging.getLogger(__name__)

LABEL = "An MCP client asks:"
ANSWER_ENDS_AFTER = frames(1.2)
ECHO_S = 0.15
"""The microphone opens this much later, so that speaker delay and room echo have passed."""
SLOWEST_SPEECH_S_PER_CHARACTER = 0.5
FAULTS = {
    mic.Outcome.INTERRUPTED: Fault.INTERRUPTED,
    mic.Outcome.DEVICE_LOST: Fault.NO_MICROPHONE,
}


class Asker:
    def __init__(
        self,
        config: Configuration,
        events: Events,
        feedback: Feedback,
        coordinator: Coordinator,
        recorder: Recorder,
        transcriber: Transcriber,
        player: VoicePlayer,
    ) -> None:
        self._config, self._events, self._feedback = config, events, feedback
        self._coordinator, self._recorder, self._transcriber = coordinator, recorder, transcriber
        self._player = player
        self._budget = Budget(config.settings.mcp.ask_human_per_hour)

    async def warm(self) -> None:
        if self._config.settings.mcp.ask_human and not self._config.settings.mcp.privacy_mode:
            try:
                await self._player.prepare(LABEL)
            except YazsesError as error:
                self._feedback.tell(error.fault, error.detail)

    async def say(self, text: str) -> None:
        try:
            await self._player.prepare("")
            with self._conversation(question=False) as talk:
                await self._speak(talk, "", typable(text), lambda: None)
        finally:
            if not self._config.settings.mcp.ask_human and not self._coordinator.conversation:
                self._player.unload()  # The voice is larger than all the rest of the daemon.
                system.memory.return_free_memory()

    async def ask(self, call: wire.Ask, update: Update) -> wire.Answer:
        if self._config.settings.mcp.privacy_mode:
            raise YazsesError(Fault.ASKING_IS_PRIVATE)
        if not self._config.settings.mcp.ask_human:
            raise YazsesError(Fault.ASKING_IS_OFF)
        question = typable(call.question).strip()
        if not has_words(question):
            raise YazsesError(Fault.BAD_ARGUMENTS)
        await self._player.prepare(LABEL)
        await self._recorder.check()
        if fault := self._feedback.missing.get("microphone"):
            raise YazsesError(fault)

        log.debug("asking %r", question)
        with self._conversation(question=True) as talk, self._reservation() as charge:

            def interrupted() -> None:
                charge()
                self._feedback.notify(LABEL, question)

            async with anyio.create_task_group() as tasks:
                tasks.start_soon(_count_seconds, update)
                await self._speak(talk, LABEL, question, interrupted)
                answer = await self._listen(talk, min(call.timeout_s, wire.LONGEST_ANSWER_S))
                tasks.cancel_scope.cancel()
        log.info("question %s", answer.outcome.replace("_", " "))
        self._events.publish(QuestionDone())
        if answer.text:
            log.debug("heard the answer %r", answer.text)
            self._feedback.notify("Your answer was sent:", answer.text)
        return answer

    @contextlib.contextmanager
    def _conversation(self, *, question: bool) -> Iterator[Conversation]:
        talk = self._coordinator.begin_conversation(question=question)
        try:
            yield talk
        finally:
            self._coordinator.end_conversation()

    @contextlib.contextmanager
    def _reservation(self) -> Iterator[Callable[[], None]]:
        """Reserve a question and yield a function that charges it. Otherwise it is given back."""
        self._budget.reserve(system.process.uptime_s())
        with contextlib.ExitStack() as uncharged:
            uncharged.callback(self._budget.release)

            def charge() -> None:
                uncharged.pop_all()
                self._budget.commit(system.process.uptime_s())

            yield charge

    async def _speak(
        self, talk: Conversation, label: str, text: str, on_sound: Callable[[], None]
    ) -> None:
        with anyio.move_on_after(30 + len(text) * SLOWEST_SPEECH_S_PER_CHARACTER) as stuck:
            first = await self._player.prepare(label)
            await self._player.speak(first, text, talk.stop_speaking, on_sound)
            await anyio.sleep(ECHO_S)
        if talk.outcome:
            raise YazsesError(Fault.INTERRUPTED)
        if stuck.cancelled_caught:
            raise YazsesError(Fault.NO_SPEAKER)

    async def _listen(self, talk: Conversation, timeout_s: float) -> wire.Answer:
        self._coordinator.listen(hands_free=not self._config.settings.mcp.answer_by_hold_only)
        text = ""
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._keep_time, timeout_s)
            for index in count():
                await talk.changes.until(lambda: talk.outcome or talk.clips[index:])  # noqa: B023
                if not talk.clips[index:]:
                    break
                tasks.start_soon(self._end_at_silence, talk.clips[index])
                text = await self._transcriber.words(talk.clips[index])
            tasks.cancel_scope.cancel()
        if talk.outcome in FAULTS and not text:
            raise YazsesError(FAULTS[talk.outcome])
        if talk.outcome is mic.Outcome.DECLINED:
            return wire.Answer("declined")
        return wire.Answer("answered", text) if text else wire.Answer("no_answer")

    async def _keep_time(self, timeout_s: float) -> None:
        """Someone who holds the key may go past the timeout, but not past `LONGEST_ANSWER_S`."""
        await anyio.sleep(timeout_s)
        self._coordinator.handle(mic.WaitedEnough(even_if_held=False))
        await anyio.sleep(wire.LONGEST_ANSWER_S - timeout_s)
        self._coordinator.handle(mic.WaitedEnough(even_if_held=True))

    async def _end_at_silence(self, clip: Clip) -> None:
        """End the answer at a silence, but only after some words: a cough is not an answer."""
        await clip.changes.until(
            lambda: clip.transcript.preview and clip.quiet >= ANSWER_ENDS_AFTER
        )
        self._coordinator.handle(mic.FellSilent(clip.number))


async def _count_seconds(update: Update) -> None:
    for seconds in count():
        await update(wire.Progress(seconds))
        await anyio.sleep(1)
