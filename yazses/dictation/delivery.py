"""Have each dictation interpreted, and carry out its actions, one dictation at a time."""

import anyio
from anyio import to_thread

from yazses import actions as act
from yazses import system
from yazses.actions import LOCK_SCREEN, Action, Target
from yazses.config.current import Configuration
from yazses.config.rules import profile_of
from yazses.config.schema import Settings
from yazses.desktop.keyboard import Input
from yazses.dictation.clip import Clip
from yazses.dictation.events import EnterChanged, Events
from yazses.dictation.feedback import Feedback
from yazses.dictation.states import Purpose
from yazses.dictation.typist import Typist
from yazses.faults import Fault, YazsesError
from yazses.text.interpreter import Interpreter, Mode, Situation
from yazses.wire import Dictation

FOCUS_CHECK_S = 0.1


class Delivery:
    def __init__(
        self, config: Configuration, events: Events, feedback: Feedback, typist: Typist
    ) -> None:
        self._config, self._events, self._feedback, self._typist = config, events, feedback, typist
        self._one_at_a_time = anyio.Lock()
        self.interpreter = Interpreter()
        events.subscribe(Input, self._on_input)

    @property
    def busy(self) -> bool:
        return self._one_at_a_time.locked()

    async def focus(self) -> Target | None:
        try:
            return await self._typist.focus()
        except YazsesError:
            return None

    async def begin(self, clip: Clip, target: Target) -> str:
        """Type as much of an unfinished dictation as is certain, and return that."""
        so_far = clip.transcript.text
        async with self._one_at_a_time:
            situation = await self._situation(clip.settings, target, _mode(clip))
            opening, actions = self.interpreter.begin(so_far, situation)
            await self._perform(actions, clip.settings, situation)
        return opening

    async def finish(self, clip: Clip, dictation: Dictation, target: Target, begun: str) -> None:
        """Act on a dictation whose start, `begun`, is already typed, and record the result in
        it."""
        async with self._one_at_a_time:
            situation = await self._situation(clip.settings, target, _mode(clip))
            if begun:
                actions = self.interpreter.finish(begun, dictation.text[len(begun) :], situation)
            else:
                actions = self.interpreter.hear(dictation.text, situation)
            dictation.text = self.interpreter.dictated  # A command leaves no text to remember.
            await self._perform(actions, clip.settings, situation)
        dictation.typed = any(isinstance(action, act.Text) for action in actions)

    async def inject(self, text: str) -> None:
        async with self._one_at_a_time:
            settings = self._config.settings
            situation = await self._situation(settings, await self._typist.focus(), Mode.TEXT_ONLY)
            await self._perform(self.interpreter.inject(text, situation), settings, situation)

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

    async def _situation(self, settings: Settings, target: Target, mode: Mode) -> Situation:
        if target == LOCK_SCREEN:
            raise YazsesError(Fault.SCREEN_LOCKED)
        rules, can_see = await self._config.rules(self._feedback.tell), await self._typist.can_see()
        profile = profile_of(target.application, settings, rules.grammar)
        return Situation(rules, target, profile, anyio.current_time(), mode, can_see)

    async def _perform(self, actions: list[Action], settings: Settings, at: Situation) -> None:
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
                    case _:
                        await self._typist.type(action, at.target, at.profile, delay_s)
        except BaseException:
            self.interpreter.screen.fail()
            self.interpreter.waiting = None
            raise
        finally:
            self._events.publish(EnterChanged())


def _mode(clip: Clip) -> Mode:
    if not clip.settings.commands.enabled:
        return Mode.TEXT_ONLY
    if clip.purpose is Purpose.COMMAND:
        return Mode.COMMAND_ONLY
    return Mode.EITHER if clip.settings.hotkey.command_key == "none" else Mode.TEXT_ONLY
