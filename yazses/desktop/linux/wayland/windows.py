"""Which window has the keyboard, from wlr-foreign-toplevel-management. GNOME and KDE lack it.

Only Hyprland announces that the screen is locked. sway and niri just leave no window active, as
they do for a launcher or an empty workspace, so there all three count as the lock screen.
"""

from array import array
from functools import partial
from itertools import count

from yazses.actions import LOCK_SCREEN, Target
from yazses.desktop.linux.wayland.connection import Connection, Event, request

MANAGER = "zwlr_foreign_toplevel_manager_v1"
TOPLEVEL = 0
APP_ID, STATE, CLOSED = 1, 4, 6
DESTROY = 7
ACTIVATED = 2

LOCK_NOTIFIER = "hyprland_lock_notifier_v1"
GET_LOCK_NOTIFICATION = 1
LOCKED = 0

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
        self._locked = False
        self._no_window = LOCK_SCREEN if self.visible else UNKNOWN
        if wayland.offers(LOCK_NOTIFIER):
            notifier = wayland.bind(LOCK_NOTIFIER)
            wayland.create(self._on_lock, lambda new: (notifier, GET_LOCK_NOTIFICATION, new))
            self._no_window = UNKNOWN

    def focus(self) -> Target:
        self._wayland.roundtrip()
        return LOCK_SCREEN if self._locked else self._windows.get(self._active, self._no_window)

    def _on_lock(self, event: Event) -> None:
        self._locked = event.opcode == LOCKED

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
