"""Type and paste into the window that is in front, with Quartz events."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import objc
import Quartz

from yazses.actions import LOCK_SCREEN, Stroke, Target, Window
from yazses.desktop.keyboard import Obstacle, Sent
from yazses.desktop.macos import clipboard, focus, permissions
from yazses.desktop.macos.keys import CODES, DOWN_FLAGS, OURS
from yazses.desktop.macos.layout import Layout
from yazses.faults import Fault, YazsesError

MOST_AT_ONCE = 8
PASTE = Stroke("v", ("super",))
PASTE_S = 1.0
"""Nothing says when a window has read the clipboard, so it gets this long."""
MODIFIERS = {
    "control": (CODES["left_ctrl"], Quartz.kCGEventFlagMaskControl),
    "alt": (CODES["left_alt"], Quartz.kCGEventFlagMaskAlternate),
    "shift": (CODES["left_shift"], Quartz.kCGEventFlagMaskShift),
    "super": (CODES["left_super"], Quartz.kCGEventFlagMaskCommand),
}
HELD = sum(flag for _, flag in MODIFIERS.values())


class Move(NamedTuple):
    code: int
    is_down: bool
    flags: int = 0
    character: str = ""
    """An event that carries its character depends on neither the layout nor Caps Lock."""


class Keyboard:
    sees_focus = True
    sees_keys = False

    def __init__(self) -> None:
        if not permissions.may_control():  # Without it, events are dropped in silence.
            permissions.ask_for_control()
            raise YazsesError(Fault.NO_ACCESSIBILITY)
        self._layout = Layout()

    def focus(self) -> Target:
        with objc.autorelease_pool():
            return focus.focus()

    def behind(self, target: Target) -> Window:
        with objc.autorelease_pool():
            return focus.titled()

    def send(self, strokes: Sequence[Stroke], target: Target) -> Sent:
        burst = strokes[:MOST_AT_ONCE]
        # Reading the layout takes time, so the focus is checked after it.
        moves = [move for stroke in burst for move in self._moves(stroke)]
        with objc.autorelease_pool():
            if obstacle := self._obstacle(target):
                return Sent(0, obstacle)
            for move in moves:
                _post(move)
        return Sent(len(burst))

    def can_paste(self) -> bool:
        return True

    def paste(self, text: str, target: Target) -> Sent:
        if obstacle := self._obstacle(target):
            return Sent(0, obstacle)
        with objc.autorelease_pool(), clipboard.lent(text):
            if not (sent := self.send([PASTE], target)).count:
                return sent
            time.sleep(PASTE_S)
        return Sent(len(text))

    def maintain(self) -> None:
        if not permissions.may_control():
            raise YazsesError(Fault.NO_ACCESSIBILITY)

    def close(self) -> None:
        pass

    def _moves(self, stroke: Stroke) -> list[Move]:
        if len(stroke.key) == 1 and not stroke.modifiers:
            return [Move(0, is_down, character=stroke.key) for is_down in (True, False)]
        code, needs_shift = self._key_for(stroke)
        downs, ups, flags = [], [], 0
        for name, (modifier, flag) in MODIFIERS.items():
            if name in stroke.modifiers or (name == "shift" and needs_shift):
                ups.append(Move(modifier, False, flags))
                flags |= flag | DOWN_FLAGS[modifier]
                downs.append(Move(modifier, True, flags))
        return [*downs, Move(code, True, flags), Move(code, False, flags), *reversed(ups)]

    def _key_for(self, stroke: Stroke) -> tuple[int, bool]:
        """A layout without Latin letters has its shortcuts where a US keyboard does."""
        key, with_command = stroke.key, "super" in stroke.modifiers
        if len(key) == 1 and (found := self._layout.find(key, with_command=with_command)):
            return found
        if key not in CODES:
            raise YazsesError(Fault.TYPING_FAILED, f"The layout has no key for {stroke}.")
        return CODES[key], False

    def _obstacle(self, target: Target) -> Obstacle | None:
        if target.window == LOCK_SCREEN.window or self.focus().window != target.window:
            return Obstacle.FOCUS_MOVED
        if permissions.is_input_secured():
            raise YazsesError(Fault.SECURE_INPUT)
        flags = Quartz.CGEventSourceFlagsState(Quartz.kCGEventSourceStateHIDSystemState)
        return Obstacle.KEY_HELD if flags & HELD else None


def _post(move: Move) -> None:
    event = Quartz.CGEventCreateKeyboardEvent(None, move.code, move.is_down)
    Quartz.CGEventSetFlags(event, move.flags)
    Quartz.CGEventSetIntegerValueField(event, Quartz.kCGEventSourceUserData, OURS)
    if move.character:
        units = len(move.character.encode("utf-16-le")) // 2
        Quartz.CGEventKeyboardSetUnicodeString(event, units, move.character)
    Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)
