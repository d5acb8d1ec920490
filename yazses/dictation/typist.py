"""The only way to the keyboard. It paces the strokes, and waits while the user holds a key."""

from collections.abc import Sequence
from itertools import chain
from operator import methodcaller

import anyio

from yazses.actions import LOCK_SCREEN, Action, Erase, Profile, Stroke, Target
from yazses.desktop.keyboard import Obstacle, Sent
from yazses.dictation.devices import Devices
from yazses.dictation.events import Events, StateChanged
from yazses.dictation.states import Holding
from yazses.dictation.strokes import bursts
from yazses.faults import Fault, YazsesError

RECHECK_S = 0.02
HELD_KEY_PATIENCE_S = 30
MOST_AT_ONCE = 64
ENTER_SETTLE_S = 0.15
"""Codex takes an Enter within 120 ms of a burst for a line break, and leaves the prompt unsent."""


class Typist:
    def __init__(self, events: Events, devices: Devices) -> None:
        self._devices, self.focus = devices, devices.focus
        self._last_stroke_at = 0.0
        self._holding = False
        self.user_acted = False
        """Once the user has pressed a key or clicked, an erase that is under way must stop."""
        events.subscribe(StateChanged, self._on_state)

    async def can_see(self) -> bool:
        return await self._devices.call(lambda keys: keys.sees_focus and keys.sees_keys)

    async def type(self, action: Action, target: Target, profile: Profile, delay_s: float) -> None:
        if isinstance(action, Stroke) and action.submits:
            await anyio.sleep_until(self._last_stroke_at + ENTER_SETTLE_S)
        groups = bursts(action, profile)
        step = 1 if delay_s or not groups else max(1, MOST_AT_ONCE // len(groups[0]))
        for start in range(0, len(groups), step):
            strokes = list(chain(*groups[start : start + step]))
            await self._send(strokes, target, erasing=isinstance(action, Erase))
            self._last_stroke_at = anyio.current_time()
            await anyio.sleep(delay_s)

    def _on_state(self, changed: StateChanged) -> None:
        self._holding = isinstance(changed.state, Holding)

    async def _send(self, strokes: Sequence[Stroke], target: Target, *, erasing: bool) -> None:
        progress_at = anyio.current_time()
        while strokes:
            if erasing and self.user_acted:
                raise YazsesError(Fault.CANNOT_ERASE)
            sent: Sent = await self._devices.call(methodcaller("send", strokes, target))
            strokes = strokes[sent.count :]
            if sent.obstacle is Obstacle.FOCUS_MOVED:
                locked = await self.focus() == LOCK_SCREEN
                raise YazsesError(Fault.SCREEN_LOCKED if locked else Fault.FOCUS_MOVED)
            if sent.count or self._holding:  # A hold may go on for minutes, so keep waiting.
                progress_at = anyio.current_time()
            elif anyio.current_time() - progress_at > HELD_KEY_PATIENCE_S:
                raise YazsesError(Fault.KEYS_HELD)
            if sent.obstacle:
                await anyio.sleep(RECHECK_S)
