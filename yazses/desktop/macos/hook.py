"""See every key and button through pynput's event taps."""

import os
import threading
from typing import Any

import Quartz
from pynput import keyboard, mouse

from yazses.desktop.macos import permissions
from yazses.desktop.macos.keys import BUTTON, DOWN_FLAGS, codes
from yazses.desktop.portable.hooking import CLICK, Listener
from yazses.faults import Fault, YazsesError

__all__ = ["codes", "run"]

LOOK_EVERY_S = 0.5
TURNED_OFF = (Quartz.kCGEventTapDisabledByTimeout, Quartz.kCGEventTapDisabledByUserInput)


def run(listener: Listener) -> None:
    """Return if macOS turns a tap off. The daemon then starts this process again."""
    if not permissions.may_control():
        raise YazsesError(Fault.NO_ACCESSIBILITY)
    one_at_a_time, has_ended = threading.Lock(), threading.Event()

    def intercept(kind: int, event: Any) -> Any:
        if kind in TURNED_OFF:
            has_ended.set()
        elif move := _move_in(kind, event):
            with one_at_a_time:
                return None if listener.move(*move) else event
        return event

    taps = [each.Listener(darwin_intercept=intercept) for each in (keyboard, mouse)]
    for tap in taps:
        tap.start()
        tap.wait()
    listener.ready()
    while not has_ended.wait(LOOK_EVERY_S) and all(tap.is_alive() for tap in taps):
        if permissions.is_input_secured():
            with one_at_a_time:
                listener.lose_sight()


def _move_in(kind: int, event: Any) -> tuple[int, bool] | None:
    def field(name: int) -> int:
        return int(Quartz.CGEventGetIntegerValueField(event, name))

    if field(Quartz.kCGEventSourceUnixProcessID) == os.getppid():  # The daemon is typing.
        return None
    match kind:
        case Quartz.kCGEventKeyDown | Quartz.kCGEventKeyUp:
            return field(Quartz.kCGKeyboardEventKeycode), kind == Quartz.kCGEventKeyDown
        case Quartz.kCGEventFlagsChanged:
            code = field(Quartz.kCGKeyboardEventKeycode)
            flag = DOWN_FLAGS.get(code)
            return (code, bool(Quartz.CGEventGetFlags(event) & flag)) if flag else None
        case Quartz.kCGEventLeftMouseDown | Quartz.kCGEventRightMouseDown:
            return CLICK, True
        case Quartz.kCGEventOtherMouseDown | Quartz.kCGEventOtherMouseUp:
            code = BUTTON + field(Quartz.kCGMouseEventButtonNumber)
            return code, kind == Quartz.kCGEventOtherMouseDown
    return None
