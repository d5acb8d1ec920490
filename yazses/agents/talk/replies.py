"""Decide which holds are meant for the agent that was just announced, and what they say to it."""

import math
from collections.abc import Callable
from functools import partial

import anyio
from anyio.abc import TaskGroup
from msgspec import Struct
from msgspec.structs import replace

from yazses.actions import LOCK_SCREEN, Profile, Program, Read, Target
from yazses.agents.talk.reports import Report
from yazses.agents.talk.routes import Routes
from yazses.agents.talk.wording import SPOKEN_NAMES
from yazses.config.current import Configuration
from yazses.desktop.keyboard import Input
from yazses.dictation import states as mic
from yazses.dictation.clip import Clip
from yazses.dictation.delivery import Delivery
from yazses.dictation.events import Events, StateChanged, StatusEvent
from yazses.dictation.feedback import Feedback
from yazses.dictation.pipeline import Pipeline, Recipient
from yazses.dictation.rewriting import rewrite
from yazses.faults import Fault, YazsesError
from yazses.text import meaning
from yazses.text.enter_guard import is_destructive
from yazses.text.grammar import Command
from yazses.text.situation import Mode, Situation
from yazses.wire import Dictation

READINGS = {"read_again": Read(whole=False), "read_all": Read(whole=True)}
ALSO_PLAIN_WORDS = ("", "confirm", "cancel", "allow", "deny", "remember", "correct")
"""In a reply, these verbs have nothing to act on, so their words are just words."""


class Confirm(Struct, frozen=True):
    """The user has allowed a destructive command, which must now be read to them once more."""

    whole: bool


class Expectation(Struct):
    report: Report
    since: float
    request: Read | Confirm | None
    was_heard: bool
    """Whether all that the agent asks for was spoken. Otherwise it can only be denied."""


class Replies:
    def __init__(
        self,
        config: Configuration,
        events: Events,
        feedback: Feedback,
        pipeline: Pipeline,
        delivery: Delivery,
        tasks: TaskGroup,
    ) -> None:
        self._config, self._events, self._feedback = config, events, feedback
        self._pipeline, self._delivery, self._tasks = pipeline, delivery, tasks
        self._routes = Routes(delivery)
        self._expected: Expectation | None = None
        self._key_at = -math.inf
        self._hold: mic.Holding | None = None
        self._is_holding = False
        self.on_request: Callable[[Read | Confirm], None] = lambda _request: None
        events.subscribe(Input, self._on_input)
        events.subscribe(StateChanged, self._on_state)
        pipeline.recipient_of = self._recipient_of

    @property
    def quiet_for_s(self) -> float:
        """How long the user has had to begin a reply, if one can still come."""
        if self._expected and self._expected.report.is_current:
            return anyio.current_time() - self._expected.since
        return math.inf

    def can_answer(self, report: Report) -> bool:
        is_on = self._config.settings.agents.permission_by_voice
        return is_on and report.is_asking and self._routes.can_answer(report)

    def expect(
        self, report: Report, began_at: float, request: Read | Confirm | None, *, was_heard: bool
    ) -> None:
        """Someone who has used the keyboard since the announcement began is busy at their desk."""
        seconds, self._expected = self._config.settings.agents.reply_seconds, None
        can_reply = report.hook.event == "finished" and report.is_current
        if seconds and self._key_at < began_at and (can_reply or self.can_answer(report)):
            self._expected = Expectation(report, anyio.current_time(), request, was_heard)
            self._tasks.start_soon(self._expire, self._expected, seconds)

    def is_expected_for(self, report: Report) -> bool:
        return bool(self._expected and self._expected.report is report)

    def close(self, unless_for: Report | None = None) -> None:
        expected, self._expected = self._expected, None
        if expected and expected.report is not unless_for:
            expected.report.stop_blocking()

    async def take_hands_free(self, report: Report, words: str, began_at: float) -> None:
        at = await self._situation(report, Mode.EITHER, self._config.settings.stt.language)
        dictation = self._pipeline.remember(words)
        if self._key_at > began_at or not await self._take(report, dictation, at, None):
            self._feedback.tell(Fault.REPLY_NOT_SENT)

    def _on_input(self, happened: Input) -> None:
        if happened is Input.OTHER:
            self._key_at = anyio.current_time()
            if not self._pipeline.pending:  # An answer that has been said still counts.
                self.close()

    def _on_state(self, changed: StateChanged) -> None:
        """A hold that has cut the announcement short was begun for some other reason."""
        was_holding, self._is_holding = self._is_holding, isinstance(changed.state, mic.Holding)
        hold = changed.state if isinstance(changed.state, mic.Holding) else self._hold
        is_dictating = hold and hold.meant and (was_holding or self._is_holding)
        if hold and is_dictating and self._expected and hold.since < self._expected.since:
            self.close()
        self._hold = hold

    async def _expire(self, expected: Expectation, seconds: float) -> None:
        await anyio.sleep(seconds)
        await self._events.until(
            StatusEvent, lambda: not (self._is_holding or self._pipeline.pending)
        )
        if self._expected is expected:
            self.close()

    def _recipient_of(self, clip: Clip) -> Recipient | None:
        expected, hold = self._expected, self._hold
        if not expected or not expected.report.is_current or not hold or hold.clip != clip.number:
            return None
        if not 0 <= hold.since - expected.since <= clip.settings.agents.reply_seconds:
            return None
        if self._key_at > expected.since:
            return None
        clip.program = _program(expected.report)
        is_held = hold.trigger in (mic.Trigger.KEY, mic.Trigger.COMMAND) and not hold.if_tapped
        return partial(self._take_hold, expected, is_held)

    async def _take_hold(
        self, expected: Expectation, is_held: bool, clip: Clip, dictation: Dictation
    ) -> bool:
        report = expected.report
        at = await self._situation(report, clip.mode, clip.transcript.context.language)
        at = replace(at, names=clip.names())
        return await self._take(report, dictation, at, expected if is_held else None)

    async def _take(
        self, report: Report, dictation: Dictation, at: Situation, held: Expectation | None
    ) -> bool:
        """Return whether the words were for the agent. Other commands go to the focused window."""
        said, _ = meaning.without_closing_phrase(dictation.text, at)
        verb = command.verb if (command := meaning.command_in(said or dictation.text, at)) else ""
        try:
            if await self._delivery.focus() == LOCK_SCREEN:
                raise YazsesError(Fault.SCREEN_LOCKED)
            if verb in READINGS:
                self._request(READINGS[verb], dictation)
            elif report.hook.event == "permission":
                await self._answer(report, verb, dictation, at, held)
            elif text := _text_of(said, command, at):
                self.close()
                await self._reply(report, text, dictation, at)
            else:
                return False
        except YazsesError as error:
            self.close()
            self._delivery.interpreter.latest = dictation.text
            self._feedback.tell(error.fault, error.detail)
        return True

    def _request(self, request: Read | Confirm, dictation: Dictation) -> None:
        dictation.text, self._expected = "", None
        self.on_request(request)

    async def _reply(self, report: Report, text: str, dictation: Dictation, at: Situation) -> None:
        if (settings := self._config.settings.text).rewrite_command:
            text = await rewrite(text, settings, self._feedback.tell) or text
        dictation.text = self._delivery.interpreter.latest = text
        lines = text.split("\n") if at.rules.guard_enter else []
        if any(is_destructive(line, at.rules.grammar, "agent") for line in lines):
            raise YazsesError(Fault.REPLY_NOT_SENT)
        await self._routes.reply(report, text)
        dictation.typed = True
        self._feedback.notify(f"Your reply was sent to {SPOKEN_NAMES[report.hook.host]}:", text)

    async def _answer(
        self,
        report: Report,
        verb: str,
        dictation: Dictation,
        at: Situation,
        held: Expectation | None,
    ) -> None:
        is_confirming = bool(held and isinstance(held.request, Confirm))
        allows = verb == ("confirm" if is_confirming else "allow")
        if not held or not (allows or verb == "deny"):
            raise YazsesError(Fault.NOT_AN_ANSWER)
        if allows and not held.was_heard:
            raise YazsesError(Fault.NOT_ALL_HEARD)
        command = "" if report.hook.tool else report.hook.text
        if allows and not is_confirming and is_destructive(command, at.rules.grammar, "shell"):
            self._request(Confirm(bool(held.request and held.request.whole)), dictation)
        else:
            dictation.text, self._expected = "", None
            await self._routes.answer(report, allowed=allows)

    async def _situation(self, report: Report, mode: Mode, language: str) -> Situation:
        rules, host = await self._config.rules(self._feedback.tell), report.hook.host
        target = Target(host, terminal=host, program=_program(report))
        return Situation(rules, target, Profile(), anyio.current_time(), mode, language=language)


def _text_of(said: str, command: Command | None, at: Situation) -> str:
    if command and command.verb not in ALSO_PLAIN_WORDS:
        return meaning.formatted(command, at)
    return "" if at.mode is Mode.COMMAND_ONLY else at.writer.prose(said)


def _program(report: Report) -> Program:
    return Program(report.hook.host, "agent", report.hook.folder)
