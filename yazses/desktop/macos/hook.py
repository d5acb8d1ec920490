"""See every key and button through a Quartz event tap."""

from typing import Any

import objc
import Quartz

from yazses.desktop.macos import permissions
from yazses.desktop.macos.keys import BUTTON, DOWN_FLAGS, OURS, codes
from yazses.desktop.portable.hooking import CLICK, Listener
from yazses.faults import Fault, YazsesError

__all__ = ["codes", "run"]

LOOK_EVERY_S = 0.5
WATCHED = (
    Quartz.kCGEventKeyDown,
    Quartz.kCGEventKeyUp,
    Quartz.kCGEventFlagsChanged,
    Quartz.kCGEventLeftMouseDown,
    Quartz.kCGEventRightMouseDown,
    Quartz.kCGEventOtherMouseDown,
    Quartz.kCGEventOtherMouseUp,
)
"""Each of these waits for Python, so the pointer's moves are not among them."""


def run(listener: Listener) -> None:
    """Return if macOS turns the tap off. The daemon then starts this process again."""
    if not permissions.may_control():
        raise YazsesError(Fault.NO_ACCESSIBILITY)

    def intercept(_proxy: Any, kind: int, event: Any, _context: None) -> Any:
        move = kind in WATCHED and _move_in(kind, event)
        return None if move and listener.move(*move) else event

    tap = Quartz.CGEventTapCreate(
        Quartz.kCGSessionEventTap,
        Quartz.kCGHeadInsertEventTap,
        Quartz.kCGEventTapOptionDefault,
        sum(1 << kind for kind in WATCHED),
        intercept,
        None,
    )
    if tap is None:
        raise YazsesError(Fault.NO_HOTKEY_BACKEND, "macOS refused an event tap.")
    try:
        _serve(tap, listener)
    finally:
        Quartz.CFMachPortInvalidate(tap)  # A tap that nobody serves holds up every key.


def _serve(tap: Any, listener: Listener) -> None:
    source = Quartz.CFMachPortCreateRunLoopSource(None, tap, 0)
    Quartz.CFRunLoopAddSource(Quartz.CFRunLoopGetCurrent(), source, Quartz.kCFRunLoopDefaultMode)
    listener.ready()
    was_secured = False
    while Quartz.CGEventTapIsEnabled(tap):
        with objc.autorelease_pool():
            Quartz.CFRunLoopRunInMode(Quartz.kCFRunLoopDefaultMode, LOOK_EVERY_S, False)
            if not permissions.may_control():
                return
            if (is_secured := permissions.is_input_secured()) and not was_secured:
                listener.lose_sight()
                listener.move(CLICK, True)  # The user may now type unseen.
            was_secured = is_secured


def _move_in(kind: int, event: Any) -> tuple[int, bool] | None:
    def field(name: int) -> int:
        return int(Quartz.CGEventGetIntegerValueField(event, name))

    if field(Quartz.kCGEventSourceUserData) == OURS:
        return None
    match kind:
        case Quartz.kCGEventKeyDown | Quartz.kCGEventKeyUp:
            return field(Quartz.kCGKeyboardEventKeycode), kind == Quartz.kCGEventKeyDown
        case Quartz.kCGEventFlagsChanged:
            code = field(Quartz.kCGKeyboardEventKeycode)
            flag = DOWN_FLAGS.get(code)
            return (code, bool(Quartz.CGEventGetFlags(event) & flag)) if flag else None
        case Quartz.kCGEventOtherMouseDown | Quartz.kCGEventOtherMouseUp:
            code = BUTTON + field(Quartz.kCGMouseEventButtonNumber)
            return code, kind == Quartz.kCGEventOtherMouseDown
    return CLICK, True
