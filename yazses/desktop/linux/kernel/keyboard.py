"""Type through uinput. The desktop sees a real keyboard, so the user's layout applies."""

import os
import struct
import time
from collections.abc import Sequence

from evdev import UInput, UInputError, ecodes

from yazses.actions import Stroke, Target
from yazses.desktop.keyboard import Sent
from yazses.desktop.linux.kernel.keycodes import KEYBOARD_KEYS, OUR_KEYBOARD
from yazses.desktop.linux.layout import Layout, chords
from yazses.desktop.linux.surroundings import Surroundings
from yazses.faults import Fault, YazsesError

CHUNK = 8
STROKE_EVERY_S = 0.004
"""The kernel keeps 64 events for a reader, and drops them all when one more comes."""
NOTICED_AFTER_S = 0.5
"""What is typed before the desktop has opened a new device is lost."""

_EVENT = struct.Struct("llHHi")


class _WriteOnly(UInput):
    def _find_device(self, fd: int) -> None:  # type: ignore[override]
        """Skip evdev's read of the new device, which needs a permission that typing does not."""


class UinputKeyboard:
    sees_keys = False

    def __init__(self, around: Surroundings) -> None:
        try:
            self._device = _WriteOnly({ecodes.EV_KEY: KEYBOARD_KEYS}, OUR_KEYBOARD)
        except (UInputError, OSError) as error:
            raise YazsesError(Fault.NO_TYPING_BACKEND, "/dev/uinput cannot be written.") from error
        self._around = around
        self._next_at = time.monotonic() + NOTICED_AFTER_S
        self.sees_focus = around.sees_focus

    def focus(self) -> Target:
        return self._around.focus()

    def typable(self, strokes: Sequence[Stroke]) -> list[bool]:
        layouts = self._layouts()
        return [bool(chords(stroke, layouts)) for stroke in strokes]

    def send(self, strokes: Sequence[Stroke], target: Target) -> Sent:
        layouts = self._layouts()
        for count, stroke in enumerate(strokes[:CHUNK]):
            if not (taps := chords(stroke, layouts)):
                return Sent(count)
            time.sleep(max(0, self._next_at - time.monotonic()))
            if obstacle := self._around.obstacle(target):
                return Sent(count, obstacle)
            # The stroke is a single write, so no key stays down even if this process is killed.
            os.write(self._device.fd, b"".join(map(_events, taps)))
            self._next_at = time.monotonic() + STROKE_EVERY_S * sum(map(len, taps))
        return Sent(len(strokes[:CHUNK]))

    def maintain(self) -> None:
        self._around.maintain()

    def close(self) -> None:
        self._device.close()
        self._around.close()

    def _layouts(self) -> list[Layout]:
        return self._around.layouts(caps_lock=self._around.user.caps_lock())


def _events(chord: list[int]) -> bytes:
    moves = [(code, 1) for code in chord] + [(code, 0) for code in reversed(chord)]
    report = _EVENT.pack(0, 0, ecodes.EV_SYN, ecodes.SYN_REPORT, 0)
    return b"".join(_EVENT.pack(0, 0, ecodes.EV_KEY, *move) + report for move in moves)
