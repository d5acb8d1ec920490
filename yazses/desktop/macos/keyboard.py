"""Type and paste into the window that is in front, with Quartz events."""

import time
from collections.abc import Sequence

import objc
import Quartz
from pynput.keyboard import Controller, Key, KeyCode

from yazses.actions import LOCK_SCREEN, Stroke, Target, Window
from yazses.desktop.keyboard import Obstacle, Sent
from yazses.desktop.macos import clipboard, focus, permissions
from yazses.desktop.macos.keys import CODES
from yazses.faults import Fault, YazsesError

MOST_AT_ONCE = 8
PASTE = Stroke("v", ("super",))
PASTE_S = 1.0
"""Nothing says when a window has read the clipboard, so it gets this long."""
MODIFIERS = {"control": Key.ctrl, "alt": Key.alt, "shift": Key.shift, "super": Key.cmd}
HELD = (
    Quartz.kCGEventFlagMaskControl
    | Quartz.kCGEventFlagMaskAlternate
    | Quartz.kCGEventFlagMaskShift
    | Quartz.kCGEventFlagMaskCommand
)


class Keyboard:
    sees_focus = True
    sees_keys = False

    def __init__(self) -> None:
        if not permissions.may_control(ask=True):  # Without it, events are dropped in silence.
            raise YazsesError(Fault.NO_ACCESSIBILITY)
        self._controller = Controller()

    def focus(self) -> Target:
        with objc.autorelease_pool():
            return focus.focus()

    def behind(self, target: Target) -> Window:
        with objc.autorelease_pool():
            return focus.front()

    def send(self, strokes: Sequence[Stroke], target: Target) -> Sent:
        if obstacle := self._obstacle(target):
            return Sent(0, obstacle)
        for stroke in (burst := strokes[:MOST_AT_ONCE]):
            if len(stroke.key) == 1 and not stroke.modifiers:
                _type(stroke.key)
            else:  # pynput finds a shortcut's letter on the layout.
                key = stroke.key if len(stroke.key) == 1 else KeyCode.from_vk(CODES[stroke.key])
                with self._controller.pressed(*(MODIFIERS[each] for each in stroke.modifiers)):
                    self._controller.tap(key)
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

    def _obstacle(self, target: Target) -> Obstacle | None:
        if target.window == LOCK_SCREEN.window or self.focus().window != target.window:
            return Obstacle.FOCUS_MOVED
        if permissions.is_input_secured():
            raise YazsesError(Fault.SECURE_INPUT)
        flags = Quartz.CGEventSourceFlagsState(Quartz.kCGEventSourceStateHIDSystemState)
        return Obstacle.KEY_HELD if flags & HELD else None


def _type(character: str) -> None:
    """The event carries the character itself, so the layout and Caps Lock do not matter."""
    for is_down in (True, False):
        event = Quartz.CGEventCreateKeyboardEvent(None, 0, is_down)
        Quartz.CGEventSetFlags(event, 0)
        units = len(character.encode("utf-16-le")) // 2
        Quartz.CGEventKeyboardSetUnicodeString(event, units, character)
        Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)
