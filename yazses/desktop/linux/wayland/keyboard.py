"""Type through virtual-keyboard-unstable-v1, which sway, Hyprland, niri and river offer.

The keyboard has a keymap and modifiers of its own, so the user's layout does not matter.
"""

import tempfile
import time
from collections.abc import Sequence
from itertools import takewhile

from yazses import paths
from yazses.actions import Stroke, Target
from yazses.desktop.keyboard import Obstacle, Sent
from yazses.desktop.linux.wayland.connection import Connection, request
from yazses.desktop.linux.wayland.keymap import Keymap
from yazses.desktop.linux.wayland.windows import Windows
from yazses.desktop.watcher import UserKeys
from yazses.faults import Fault, YazsesError

MANAGER = "zwp_virtual_keyboard_manager_v1"
CREATE_KEYBOARD = 0
KEYMAP, KEY, MODIFIERS = 0, 1, 2
XKB_FORMAT = 1

CHUNK = 32
"""This many fit in the 4 KiB that a compositor reads at once, so no user's key gets between."""
CHUNK_EVERY_S = 0.01
"""A compositor disconnects a window that falls too far behind in reading its keys."""


class WlrootsKeyboard:
    sees_keys = False

    def __init__(self, user: UserKeys) -> None:
        self._wayland = wayland = Connection()
        if not wayland.offers(MANAGER):
            wayland.close()
            raise YazsesError(Fault.NO_TYPING_BACKEND, "The compositor has no virtual keyboard.")
        self._user = user
        self._windows = Windows(wayland)
        self.sees_focus = self._windows.visible
        seat, manager = wayland.bind("wl_seat"), wayland.bind(MANAGER)
        self._keyboard = wayland.create(None, lambda new: (manager, CREATE_KEYBOARD, seat, new))
        self._keymap = Keymap()
        self._sent_at = 0.0
        self._send_keymap()
        wayland.roundtrip()

    def focus(self) -> Target:
        return self._windows.focus()

    def send(self, strokes: Sequence[Stroke], target: Target) -> Sent:
        time.sleep(max(0, self._sent_at + CHUNK_EVERY_S - time.monotonic()))
        if not all(self._keymap.has(stroke.key) for stroke in strokes[:CHUNK]):
            self._keymap.provide([stroke.key for stroke in strokes])
            self._send_keymap()
        chunk = list(takewhile(lambda stroke: self._keymap.has(stroke.key), strokes[:CHUNK]))
        if self.focus().window != target.window:
            return Sent(0, Obstacle.FOCUS_MOVED)
        if self._user.held():  # Some compositors add up the modifiers of all keyboards.
            return Sent(0, Obstacle.KEY_HELD)
        self._wayland.send(b"".join(map(self._tap, chunk)))
        self._wayland.roundtrip()
        self._sent_at = time.monotonic()
        return Sent(len(chunk))

    def maintain(self) -> None:
        self._wayland.check()

    def close(self) -> None:
        self._wayland.close()

    def _tap(self, stroke: Stroke) -> bytes:
        code, mask = self._keymap.chord(stroke)
        now_ms = int(time.monotonic() * 1e3) % 2**32
        tap = b"".join(request(self._keyboard, KEY, now_ms, code, down) for down in (1, 0))
        return self._hold(mask) + tap + self._hold(0) if mask else tap

    def _hold(self, mask: int) -> bytes:
        return request(self._keyboard, MODIFIERS, mask, 0, 0, 0)

    def _send_keymap(self) -> None:
        # Portable builds of Python lack `os.memfd_create`. This folder is in memory as well.
        folder = paths.make_private(paths.runtime_dir())
        with tempfile.TemporaryFile(buffering=0, dir=folder) as file:
            size = file.write(self._keymap.text())
            self._wayland.send(request(self._keyboard, KEYMAP, XKB_FORMAT, size), [file.fileno()])
