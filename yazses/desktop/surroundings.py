"""What uinput and the portal need to know but cannot see: the focus, the layout, the held keys."""

import os

from yazses.config.schema import Injection
from yazses.core.actions import Target
from yazses.core.faults import Fault, YazsesError
from yazses.desktop.keyboard import Obstacle
from yazses.desktop.layout import Layout, layouts
from yazses.desktop.watcher import UserKeys
from yazses.desktop.wayland.connection import Connection
from yazses.desktop.wayland.seat import Seat
from yazses.desktop.wayland.windows import UNKNOWN, Windows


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

    def focus(self) -> Target:
        return self._windows.focus() if self._windows else UNKNOWN

    def layouts(self, *, caps_lock: bool) -> list[Layout]:
        """Any of them may be the active one: only the focused window is told which."""
        source = self._named_layout or (self._seat and self._seat.keymap())
        return layouts(source, caps_lock) if source else [{}]

    def obstacle(self, target: Target) -> Obstacle | None:
        """Ask just before each stroke: our keys share their modifiers with the user's."""
        if self.sees_focus and self.focus().window != target.window:
            return Obstacle.FOCUS_MOVED
        return Obstacle.KEY_HELD if self.user.held() else None

    def maintain(self) -> None:
        if self._wayland:
            self._wayland.check()

    def close(self) -> None:
        if self._wayland:
            self._wayland.close()
