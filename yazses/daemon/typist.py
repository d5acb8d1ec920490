"""The only way to the keyboard."""

from collections.abc import Callable, Sequence
from functools import partial

import anyio

from yazses.config.schema import Injection
from yazses.core.actions import Stroke, Target
from yazses.core.faults import Fault, YazsesError
from yazses.core.text import separator, typable
from yazses.daemon.desk import Desk
from yazses.desktop.keyboard import Keyboard, Obstacle, Sent

RECHECK_S = 0.02
HELD_KEY_PATIENCE_S = 30


class Typist:
    def __init__(self, settings: Injection, desk: Desk, holding: Callable[[], bool]) -> None:
        self._delay_s = settings.key_delay_ms / 1e3
        self._desk = desk
        self._holding = holding
        self._turn = anyio.Lock()
        self._last: tuple[Target, str] | None = None

    @property
    def busy(self) -> bool:
        return self._turn.locked()

    def user_acted(self) -> None:
        """The cursor may be anywhere now, so the next text continues nothing."""
        self._last = None

    async def type(self, text: str, target: Target) -> None:
        """Type all of `text` into `target`, or raise and say why it stopped."""
        if not (text := typable(text)):
            return
        async with self._turn:
            if self._last and self._last[0] == target:
                text = separator(self._last[1], text) + text
            self._last = target, text
            try:
                await self._send([Stroke(character) for character in text], target)
            except BaseException:
                self._last = None
                raise

    async def _send(self, strokes: Sequence[Stroke], target: Target) -> None:
        done = 0
        progress_at = anyio.current_time()
        while done < len(strokes):
            chunk = strokes[done : done + (1 if self._delay_s else 256)]
            sent = await self._desk.call(partial(_send, chunk, target))
            done += sent.count
            if sent.obstacle is Obstacle.FOCUS_MOVED:
                raise YazsesError(Fault.FOCUS_MOVED)
            if sent.count or self._holding():  # The next dictation may take minutes.
                progress_at = anyio.current_time()
            elif anyio.current_time() - progress_at > HELD_KEY_PATIENCE_S:
                raise YazsesError(Fault.KEYS_HELD)
            await anyio.sleep(RECHECK_S if sent.obstacle else self._delay_s)


def _send(strokes: Sequence[Stroke], target: Target, keyboard: Keyboard) -> Sent:
    return keyboard.send(strokes, target)
