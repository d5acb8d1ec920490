"""The only way to the keyboard: words are interpreted and acted on, one utterance at a time."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain

import anyio
from anyio import to_thread

from yazses.config.rules import profile_of
from yazses.config.schema import Settings
from yazses.core import actions as act
from yazses.core.actions import LOCK_SCREEN, Action, Stroke, Target
from yazses.core.commands.interpreter import Interpreter, Mode, Situation
from yazses.core.faults import Fault, YazsesError
from yazses.core.strokes import bursts
from yazses.daemon.desk import Desk
from yazses.daemon.feedback import Feedback
from yazses.daemon.rulebook import Rulebook
from yazses.desktop.keyboard import Keyboard, Obstacle, Sent
from yazses.desktop.links import open_link

RECHECK_S = 0.02
HELD_KEY_PATIENCE_S = 30
FOCUS_CHECK_S = 0.1
MOST_AT_ONCE = 64
ENTER_SETTLE_S = 0.15
"""Codex takes an Enter within 120 ms of a burst for a line break, and leaves the prompt unsent."""


class Typist:
    def __init__(
        self,
        settings: Settings,
        desk: Desk,
        rulebook: Rulebook,
        feedback: Feedback,
        holding: Callable[[], bool],
    ) -> None:
        self._settings = settings
        self._desk = desk
        self._rulebook = rulebook
        self._feedback = feedback
        self._holding = holding
        self._turn = anyio.Lock()
        self._last_stroke_at = 0.0
        self._user_acted = False
        self.interpreter = Interpreter()

    @property
    def busy(self) -> bool:
        return self._turn.locked()

    def user_acted(self) -> None:
        self._user_acted = True
        self.interpreter.screen.lose_cursor()

    async def focus(self) -> Target | None:
        try:
            return await self._desk.focus()
        except YazsesError:
            return None

    async def begin(self, so_far: str, target: Target, mode: Mode) -> str:
        """Type as much of an unfinished utterance as is certain, and return that."""
        async with self._turn:
            situation = await self._situation(target, mode)
            opening, actions = self.interpreter.begin(so_far, situation)
            await self._perform(actions, situation)
        return opening

    async def hear(
        self,
        utterance: str,
        target: Target,
        mode: Mode,
        on_text: Callable[[str], None],
        begun: str = "",
    ) -> bool:
        """Act on an utterance; return whether it typed text. `on_text` gets that text first."""
        async with self._turn:
            situation = await self._situation(target, mode)
            if begun:
                actions = self.interpreter.finish(begun, utterance[len(begun) :], situation)
            else:
                actions = self.interpreter.hear(utterance, situation)
            on_text(self.interpreter.dictated)
            await self._perform(actions, situation)
        return any(isinstance(action, act.Text) for action in actions)

    async def inject(self, text: str) -> None:
        async with self._turn:
            situation = await self._situation(await self._desk.focus(), Mode.TEXT_ONLY)
            await self._perform(self.interpreter.inject(text, situation), situation)

    async def run(self) -> None:
        """Drop a held Enter when the focus moves, or when it has waited too long."""
        while True:
            await self._feedback.changes.until(lambda: self.interpreter.waiting)
            await anyio.sleep(FOCUS_CHECK_S)
            self.interpreter.drop_stale_enter(await self.focus(), anyio.current_time())
            self._feedback.changes.announce()

    async def _situation(self, target: Target, mode: Mode) -> Situation:
        if target == LOCK_SCREEN:
            raise YazsesError(Fault.SCREEN_LOCKED)
        rules = await self._rulebook.current()
        can_see = await self._desk.call(lambda keyboard: keyboard.sees_focus and keyboard.sees_keys)
        profile = profile_of(target.application, self._settings, rules.grammar)
        return Situation(rules, target, profile, anyio.current_time(), mode, can_see)

    async def _perform(self, actions: list[Action], at: Situation) -> None:
        self._user_acted = False
        try:
            for action in actions:
                match action:
                    case act.Tell(fault):
                        self._feedback.tell(fault)
                    case act.Held():
                        self._feedback.tell(Fault.ENTER_HELD)
                    case act.Open(url):
                        await to_thread.run_sync(open_link, url)
                    case _:
                        await self._strike(action, at)
        except BaseException:
            self.interpreter.screen.fail()
            self.interpreter.waiting = None
            raise
        finally:
            self._feedback.changes.announce()

    async def _strike(self, action: Action, at: Situation) -> None:
        if isinstance(action, Stroke) and action.submits:
            await anyio.sleep_until(self._last_stroke_at + ENTER_SETTLE_S)
        groups = bursts(action, at.profile)
        delay_s = self._settings.injection.key_delay_ms / 1e3
        step = 1 if delay_s or not groups else max(1, MOST_AT_ONCE // len(groups[0]))
        for start in range(0, len(groups), step):
            strokes = list(chain(*groups[start : start + step]))
            await self._send(strokes, at.target, erasing=isinstance(action, act.Erase))
            self._last_stroke_at = anyio.current_time()
            await anyio.sleep(delay_s)

    async def _send(self, strokes: Sequence[Stroke], target: Target, *, erasing: bool) -> None:
        progress_at = anyio.current_time()
        while strokes:
            if erasing and self._user_acted:
                raise YazsesError(Fault.CANNOT_ERASE)
            sent = await self._desk.call(partial(_send, strokes, target))
            strokes = strokes[sent.count :]
            if sent.obstacle is Obstacle.FOCUS_MOVED:
                locked = await self.focus() == LOCK_SCREEN
                raise YazsesError(Fault.SCREEN_LOCKED if locked else Fault.FOCUS_MOVED)
            if sent.count or self._holding():  # The next dictation may take minutes.
                progress_at = anyio.current_time()
            elif anyio.current_time() - progress_at > HELD_KEY_PATIENCE_S:
                raise YazsesError(Fault.KEYS_HELD)
            if sent.obstacle:
                await anyio.sleep(RECHECK_S)


def _send(strokes: Sequence[Stroke], target: Target, keyboard: Keyboard) -> Sent:
    return keyboard.send(strokes, target)
