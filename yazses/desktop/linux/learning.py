"""Watch every key and button for a while, through X11 or the input devices."""

import contextlib
import os
import select
import threading
import time

from evdev import ecodes
from Xlib import X, error
from Xlib.display import Display

from yazses.desktop.learning import Moves, names_by_code
from yazses.desktop.linux.kernel.devices import Devices
from yazses.desktop.linux.kernel.keycodes import keycode
from yazses.desktop.linux.x11 import keysyms
from yazses.desktop.linux.x11.keymap import Keymap
from yazses.desktop.linux.x11.ledger import Ledger
from yazses.desktop.linux.x11.record import DeviceEvents
from yazses.desktop.linux.x11.triggers import finder
from yazses.desktop.linux.x11.xkb import Xkb
from yazses.faults import Fault, YazsesError

POINTING = (ecodes.BTN_LEFT, ecodes.BTN_RIGHT, *range(ecodes.BTN_DIGI, ecodes.BTN_WHEEL))
"""A click or a touch is never learnt, so the user can still bring a window to the front."""


def moves(backends: list[str], patience_s: float) -> Moves:
    """They end after `patience_s`."""
    if "x11" in backends and os.environ.get("DISPLAY"):
        return _through_x11(patience_s)
    return _through_evdev(patience_s)


def _through_x11(patience_s: float) -> Moves:
    try:
        display, events = Display(), DeviceEvents()
    except (error.DisplayError, OSError) as cause:
        raise YazsesError(Fault.NO_DISPLAY, f"{cause}.") from cause
    names = names_by_code(finder(Keymap(display, Ledger(display)), xkb := Xkb(display)))
    (timer := threading.Timer(patience_s, events.close)).start()
    try:
        yield "", False
        for kind, code in events:
            if kind in (X.KeyPress, X.KeyRelease):
                number = code - keysyms.KEYCODE_OFFSET
            elif code == keysyms.BUTTONS["mouse_middle"] or code > max(keysyms.SCROLL_BUTTONS):
                number, code = code + keysyms.BUTTON_OFFSET, code + keysyms.BUTTON
            else:
                continue
            if names.get(code) == "caps_lock":
                xkb.unlock(X.LockMask)
            yield names.get(code, f"code_{number}"), kind in (X.KeyPress, X.ButtonPress)
    finally:
        timer.cancel()
        events.close()
        display.sync()
        display.close()


def _through_evdev(patience_s: float) -> Moves:
    if not (devices := list(Devices(set(range(ecodes.KEY_MAX))).arrivals())):
        raise YazsesError(Fault.CANNOT_LEARN)
    names, deadline = names_by_code(lambda name: {keycode(name)}), time.monotonic() + patience_s
    readers = [device.events for device in devices]
    try:
        yield "", False
        while ready := select.select(readers, [], [], max(0, deadline - time.monotonic()))[0]:
            for reader in ready:
                try:
                    events = list(reader.read())
                except OSError:  # It was unplugged.
                    readers.remove(reader)
                    continue
                for event in events:
                    if event.type == ecodes.EV_KEY and event.code not in POINTING:
                        yield names.get(event.code, f"code_{event.code}"), bool(event.value)
    finally:
        for device in devices:
            with contextlib.suppress(OSError):
                device.close()
