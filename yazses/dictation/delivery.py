"""Have each dictation interpreted, and carry out its actions, one dictation at a time."""

import contextlib

import anyio
from anyio import to_thread
from msgspec.structs import replace

from yazses import actions as act
from yazses import system
from yazses.actions import LOCK_SCREEN, Action, Target
from yazses.config.current import Configuration
from yazses.config.schema import Settings
from yazses.config.vocabulary_file import VocabularyFile
from yazses.desktop.keyboard import Input
from yazses.dictation.clip import Clip
from yazses.dictation.destination import Destination
from yazses.dictation.events import EnterChanged, Events
from yazses.dictation.feedback import Feedback
from yazses.dictation.rewriting import rewrite
from yazses.dictation.states import Disposition
from yazses.dictation.targeting import Targeting
from yazses.dictation.typist import Typist
from yazses.faults import Fault, YazsesError
from yazses.text.interpreter import Interpreter
from yazses.text.situation import Mode, Situation
from yazses.text.stopping import before_the_stop
from yazses.wire import Dictation

FOCUS_CHECK_S = 0.1


class Delivery:
    def __init__(
        self,
        config: Configuration,
        events: Events,
        feedback: Feedback,
        targeting: Targeting,
        typist: Typist,
    ) -> None:
        self._config, self._events, self._feedback = config, events, feedback
        self._targeting, self._typist = targeting, typist
        self._one_at_a_time = anyio.Lock()
        self.interpreter = Interpreter()
        self.can_read = False
        """Whether there is an announcement for "read that again"."""
        self._read_times: dict[str, float] = {}
        events.subscribe(Input, self._on_input)

    @property
    def busy(self) -> bool:
        return self._one_at_a_time.locked()

    def held_off(self) -> contextlib.AbstractAsyncContextManager[None]:
        """Nothing is typed inside this, so the keyboard can be replaced."""
        return self._one_at_a_time

    async def focus(self) -> Target | None:
        try:
            return await self._typist.focus()
        except YazsesError:
            return None

    async def aim(self, clip: Clip) -> Target | None:
        """Find where a clip's words are to go, while they are still being said."""
        if (target := clip.target or await self.focus()) and target != LOCK_SCREEN:
            with contextlib.suppress(YazsesError):  # Typing will meet it again, and report it.
                target = (await self._targeting.examine(target, clip.settings)).target
            clip.program = target.program
        # A clip of a series has its target already, and goes nowhere else.
        clip.target, clip.is_aimed = clip.target or target, True
        clip.changes.announce()
        return clip.target

    async def without_the_stop(self, clip: Clip, words: str) -> str:
        """In continuous dictation, obey "stop listening" and return the other words."""
        if not clip.series or not words:
            return words
        clip.series.heard_at = anyio.current_time()
        rest = before_the_stop(words, (await self._config.rules(self._feedback.tell)).grammar)
        if clip.series.is_over:
            clip.disposition = Disposition.KEEP
        clip.series.is_over |= rest is not None
        return words if rest is None else rest

    async def begin(self, clip: Clip, target: Target) -> str:
        """Type as much of an unfinished dictation as is certain, and return that."""
        so_far = clip.transcript.text
        async with self._one_at_a_time:
            if clip.settings.text.rewrite_command:
                return ""
            situation, to = await self._situation_of(clip, target)
            opening, actions = self.interpreter.begin(so_far, situation)
            await self._perform(actions, clip.settings, to)
        return opening

    async def finish(self, clip: Clip, dictation: Dictation, target: Target, begun: str) -> None:
        """Act on a dictation whose start, `begun`, is typed already. Record the result in it."""
        async with self._one_at_a_time:
            situation, to = await self._situation_of(clip, target)
            if begun:
                actions = self.interpreter.finish(begun, dictation.text[len(begun) :], situation)
            else:
                rewritten = ""
                if clip.settings.text.rewrite_command and not to.refusal:
                    prose = self.interpreter.prose_in(dictation.text, situation)
                    rewritten = await rewrite(prose, clip.settings.text, self._feedback.tell)
                    situation, to = await self._situation_of(clip, target)  # That took a while.
                actions = self.interpreter.hear(dictation.text, situation, rewritten)
            dictation.text = self.interpreter.dictated  # A command leaves no text to remember.
            await self._perform(actions, clip.settings, to)
            await self._watch(to)
        dictation.typed = any(isinstance(action, act.Text) for action in actions)

    async def inject(self, text: str) -> None:
        async with self._one_at_a_time:
            settings, target = self._config.settings, await self._typist.focus()
            situation, to = await self._situation(settings, target, Mode.TEXT_ONLY)
            await self._perform(self.interpreter.inject(text, situation), settings, to)
            await self._watch(to)

    async def send(self, said: str | act.Stroke, terminal: str) -> bool:
        """Submit a message or press a key, but only if that terminal is sure to have the focus."""
        async with self._one_at_a_time:
            settings, target = self._config.settings, await self._typist.focus()
            situation, to = await self._situation(settings, target, Mode.TEXT_ONLY)
            if to.target.terminal != terminal:
                return False
            actions = self.interpreter.submit(said, situation) if isinstance(said, str) else [said]
            await self._perform([*actions], settings, to)
            await self._typist.wait_until_read(to)
        return True

    async def expire_held_enter(self) -> None:
        """Drop a held Enter when the focus moves, or when it has waited too long."""
        while True:
            await self._events.until(EnterChanged, lambda: self.interpreter.waiting)
            await anyio.sleep(FOCUS_CHECK_S)
            self.interpreter.drop_stale_enter(await self.focus(), anyio.current_time())
            self._events.publish(EnterChanged())

    def _on_input(self, happened: Input) -> None:
        if happened in (Input.SHIFT, Input.OTHER):
            self._typist.user_acted = True
            self.interpreter.screen.lose_cursor()

    async def _situation_of(self, clip: Clip, target: Target) -> tuple[Situation, Destination]:
        situation, to = await self._situation(clip.settings, target, clip.mode)
        language = clip.transcript.context.language
        return replace(situation, language=language, names=clip.names(), can_read=self.can_read), to

    async def _situation(
        self, settings: Settings, target: Target, mode: Mode
    ) -> tuple[Situation, Destination]:
        """Look at the target again: its program may have changed since the hold began."""
        if target == LOCK_SCREEN:
            raise YazsesError(Fault.SCREEN_LOCKED)
        rules = await self._config.rules(self._feedback.tell)
        to = await self._targeting.examine(target, settings)
        if self._read_times and to.terminal and to.terminal.read_times() != self._read_times:
            self.interpreter.screen.lose_cursor()
        self._read_times = {}
        return Situation(rules, to.target, to.profile, anyio.current_time(), mode, to.can_see), to

    async def _watch(self, to: Destination) -> None:
        """Where the user's keys are not seen, their terminal still shows that it has read some."""
        if to.terminal and not to.can_see:
            await self._typist.wait_until_read(to)
            to.terminal.watch_for_input()
            self._read_times = to.terminal.read_times()

    async def _perform(self, actions: list[Action], settings: Settings, to: Destination) -> None:
        self._typist.user_acted, delay_s = False, settings.injection.key_delay_ms / 1e3
        try:
            for action in actions:
                match action:
                    case act.Tell(fault):
                        self._feedback.tell(fault)
                    case act.Held():
                        self._feedback.tell(Fault.ENTER_HELD)
                    case act.Open(url):
                        await to_thread.run_sync(system.links.open_link, url)
                    case act.Read():
                        self._events.publish(action)
                    case act.Remember(entry):
                        await to_thread.run_sync(_remember, entry)
                        self._feedback.notify("YazSes", "That correction is in your vocabulary.")
                    case _:
                        await self._typist.type(action, to, delay_s)
        except BaseException:
            self.interpreter.screen.fail()
            self.interpreter.waiting = None
            raise
        finally:
            self._events.publish(EnterChanged())


def _remember(entry: str) -> None:
    VocabularyFile().add([entry])
