"""The only way to the keyboard. It paces the strokes, and waits while the user holds a key."""

from collections.abc import Callable, Sequence
from itertools import chain

import anyio

from yazses.actions import LOCK_SCREEN, Action, Erase, LineBreak, Stroke, Target, Text
from yazses.desktop.keyboard import Keyboard, Obstacle, Sent
from yazses.dictation.destination import Destination
from yazses.dictation.devices import Devices
from yazses.dictation.events import Events, StateChanged
from yazses.dictation.states import Holding
from yazses.dictation.strokes import bursts, pasted
from yazses.faults import Fault, YazsesError

RECHECK_S = 0.02
HELD_KEY_PATIENCE_S = 30
MOST_AT_ONCE = 64
BACKSPACE = Stroke("backspace")
ENTER_SETTLE_S = 0.15
"""Codex takes an Enter within 120 ms of a burst for a line break, and leaves the prompt unsent."""
READING_PATIENCE_S = 5
THINKING_S = 1
"""For this long after its keys were sent, a program that is running counts as busy with them."""


class Typist:
    def __init__(self, events: Events, devices: Devices) -> None:
        self._devices, self.focus = devices, devices.focus
        self._sent_at = self._read_at = float("-inf")
        self._holding = False
        self.user_acted = False
        """Once the user has pressed a key or clicked, an erase that is under way must stop."""
        events.subscribe(StateChanged, self._on_state)

    async def type(self, action: Action, to: Destination, delay_s: float) -> None:
        if to.refusal:
            await self._refuse(to.refusal)
        if to.is_a_pager and not isinstance(action, Stroke):
            raise YazsesError(Fault.PAGER)
        if isinstance(action, LineBreak) and to.profile.newline == "if_bracketed":
            await self._expect_brackets(to)
        if text := pasted(action, to.profile):
            # Erasing a line's only space would move opencode's cursor to the start of its prompt.
            spare = "\n" if text == "\n" else " "
            padding = spare * (len(text) == 1 and _may_take_it_for_a_key(to.target))
            await self._repeat(lambda keyboard: _paste(keyboard, text + padding, to))
            if padding:
                await self._repeat(lambda keyboard: _send(keyboard, [BACKSPACE], Erase(1), to))
            return
        if isinstance(action, Stroke) and action.submits:
            await self.wait_until_read(to)
            await anyio.sleep_until(self._read_at + ENTER_SETTLE_S)
        groups = bursts(action, to.profile)
        step = 1 if delay_s or not groups else max(1, MOST_AT_ONCE // len(groups[0]))
        for start in range(0, len(groups), step):
            strokes = list(chain(*groups[start : start + step]))
            while strokes:
                strokes = strokes[await self._send(strokes, action, to) :]
            await anyio.sleep(delay_s)

    async def wait_until_read(self, to: Destination) -> None:
        """On a busy machine, a program reads its keys long after they were sent."""
        if not to.terminal or self._read_at >= self._sent_at:
            self._read_at = max(self._read_at, self._sent_at)
            return
        await anyio.sleep_until(self._sent_at + 2 * RECHECK_S)  # They pass the terminal first.
        with anyio.move_on_after(READING_PATIENCE_S):
            while to.terminal.tty.has_unread_keys() or (  # noqa: ASYNC110 Nothing announces it.
                anyio.current_time() < self._sent_at + THINKING_S and to.terminal.is_running()
            ):
                await anyio.sleep(RECHECK_S)
        self._read_at = anyio.current_time()

    def _on_state(self, changed: StateChanged) -> None:
        self._holding = isinstance(changed.state, Holding)

    async def _refuse(self, fault: Fault) -> None:
        raise YazsesError(Fault.SCREEN_LOCKED if await self.focus() == LOCK_SCREEN else fault)

    async def _expect_brackets(self, to: Destination) -> None:
        """A pasted line break without them is Enter. Where they are missing, a space is left."""
        has_brackets = False

        def probe(keyboard: Keyboard) -> Sent:
            nonlocal has_brackets
            assert to.terminal
            sent, has_brackets = to.terminal.tty.gets_brackets(lambda it: _paste(keyboard, it, to))
            return sent

        await self.wait_until_read(to)
        await self._repeat(probe)
        if not has_brackets:
            raise YazsesError(Fault.NO_LINE_BREAK)

    async def _send(self, strokes: Sequence[Stroke], action: Action, to: Destination) -> int:
        def send(keyboard: Keyboard) -> Sent:
            if isinstance(action, Erase) and self.user_acted:
                raise YazsesError(Fault.CANNOT_ERASE)
            return _send(keyboard, strokes, action, to)

        return await self._repeat(send)

    async def _repeat(self, attempt: Callable[[Keyboard], Sent]) -> int:
        """Try until something is sent, and return how much."""
        waiting_since = anyio.current_time()
        while True:
            sent = await self._devices.call(attempt)
            self._sent_at = anyio.current_time()
            if sent.obstacle is Obstacle.FOCUS_MOVED:
                await self._refuse(Fault.FOCUS_MOVED)
            if sent.obstacle:
                await anyio.sleep(RECHECK_S)
            if sent.count:
                return sent.count
            if self._holding:  # A hold may go on for minutes, so keep waiting.
                waiting_since = anyio.current_time()
            elif anyio.current_time() - waiting_since > HELD_KEY_PATIENCE_S:
                raise YazsesError(Fault.KEYS_HELD)


def _may_take_it_for_a_key(target: Target) -> bool:
    """Gemini CLI does so with a paste of one character. The agents named here are seen not to."""
    is_safe = target.kind == "agent" and target.program.name in ("claude", "codex", "opencode")
    return not is_safe and target.kind not in ("shell", "editor")


def _paste(keyboard: Keyboard, text: str, to: Destination) -> Sent:
    """tmux can paste by itself, which spares the clipboard."""
    if not (pane := to.terminal and to.terminal.pane):
        return keyboard.paste(text, to.target)
    if keyboard.focus().window != to.target.window:
        return Sent(0, Obstacle.FOCUS_MOVED)
    pane.paste(text)
    return Sent(len(text))


def _send(keyboard: Keyboard, strokes: Sequence[Stroke], action: Action, to: Destination) -> Sent:
    """Keys go through the window, as the user's would. But tmux would drop typed brackets.

    So those go straight to the pane, as does what copy mode would eat.
    """
    pane = to.terminal and to.terminal.pane
    is_bracketed = isinstance(action, Text | LineBreak) and strokes[0].key == "escape"
    is_for_the_line = not isinstance(action, Stroke) or action.submits
    if pane and (is_bracketed or (pane.is_in_a_mode and is_for_the_line)):
        if keyboard.focus().window != to.target.window:
            return Sent(0, Obstacle.FOCUS_MOVED)
        pane.send(strokes)
        return Sent(len(strokes))
    return keyboard.send(strokes, to.target)
