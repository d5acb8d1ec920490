"""What uinput and the portal need to know but cannot see: the focus, the layout, the held keys."""

import os
import time

from yazses.actions import LOCK_SCREEN, Target
from yazses.config.schema import Injection
from yazses.desktop.keyboard import Obstacle
from yazses.desktop.linux.layout import Layout, layouts
from yazses.desktop.linux.screensaver import ScreenSaver
from yazses.desktop.linux.wayland.connection import Connection
from yazses.desktop.linux.wayland.seat import Seat
from yazses.desktop.linux.wayland.windows import UNKNOWN, Windows
from yazses.desktop.watcher import UserKeys
from yazses.faults import Fault, YazsesError

LOCK_FRESH_S = 0.02
"""To ask the desktop about its lock screen before every stroke would slow typing down."""


class Surroundings:
    def __init__(self, settings: Injection, user: UserKeys) -> None:
        self._named_layout = settings.layout
        self.user = user
        if settings.layout:
            layouts(settings.layout, False)  # A wrong name fails now, not at the first word.
        self._wayland = Connection() if os.environ.get("WAYLAND_DISPLAY") else None
        if not self._wayland and not settings.layout:
            detail = "Only Wayland tells the keyboard layout. Set `injection.layout`."
            raise YazsesError(Fault.NO_TYPING_BACKEND, detail)
        self._windows = Windows(self._wayland) if self._wayland else None
        self._seat = Seat(self._wayland) if self._wayland else None
        self.sees_focus = bool(self._windows and self._windows.visible)
        self._screensaver = ScreenSaver()
        self._seen, self._seen_at = UNKNOWN, 0.0

    def focus(self) -> Target:
        if self._windows and self.sees_focus:
            return self._windows.focus()
        self._seen = LOCK_SCREEN if self._screensaver.is_active() else UNKNOWN
        self._seen_at = time.monotonic()
        return self._seen

    def layouts(self, *, caps_lock: bool) -> list[Layout]:
        """Return all the layouts, as only the focused window is told which one is active."""
        source = self._named_layout or (self._seat and self._seat.keymap())
        return layouts(source, caps_lock) if source else [{}]

    def obstacle(self, target: Target) -> Obstacle | None:
        """Ask just before each stroke: our keys share their modifiers with the user's."""
        fresh = time.monotonic() - self._seen_at < LOCK_FRESH_S
        if (self._seen if fresh else self.focus()).window != target.window:
            return Obstacle.FOCUS_MOVED
        return Obstacle.KEY_HELD if self.user.held() else None

    def maintain(self) -> None:
        if self._wayland:
            self._wayland.check()

    def close(self) -> None:
        self._screensaver.close()
        if self._wayland:
            self._wayland.close()
