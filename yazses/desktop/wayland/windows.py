"""Which window has the keyboard, from wlr-foreign-toplevel-management. GNOME and KDE lack it."""

from array import array
from functools import partial
from itertools import count

from yazses.core.actions import Target
from yazses.desktop.wayland.connection import Connection, Event, request

MANAGER = "zwlr_foreign_toplevel_manager_v1"
TOPLEVEL = 0
APP_ID, STATE, CLOSED = 1, 4, 6
DESTROY = 7
ACTIVATED = 2

UNKNOWN = Target("unknown")

_numbers = count(1)
"""The compositor gives a closed window's id to the next, so we number them ourselves."""


class Windows:
    def __init__(self, wayland: Connection) -> None:
        self._wayland = wayland
        self._windows: dict[int, Target] = {}
        self._active: int = 0
        self.visible = wayland.offers(MANAGER)
        if self.visible:
            wayland.bind(MANAGER, handler=self._on_manager)

    def focus(self) -> Target:
        self._wayland.roundtrip()
        return self._windows.get(self._active, UNKNOWN)

    def _on_manager(self, event: Event) -> None:
        if event.opcode == TOPLEVEL:
            handle = event.number()
            self._windows[handle] = Target(next(_numbers))
            self._wayland.handlers[handle] = partial(self._on_window, handle)

    def _on_window(self, handle: int, event: Event) -> None:
        if event.opcode == APP_ID:
            self._windows[handle] = Target(self._windows[handle].window, event.text().lower())
        elif event.opcode == STATE and ACTIVATED in array("I", event.array()):
            self._active = handle
        elif event.opcode in (STATE, CLOSED) and self._active == handle:
            self._active = 0
        if event.opcode == CLOSED:
            del self._windows[handle], self._wayland.handlers[handle]
            self._wayland.send(request(handle, DESTROY))
