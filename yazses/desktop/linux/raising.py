"""Give the focus to a program's window. Only X11 and sway are asked to do that."""

import contextlib
import os

from Xlib import error

from yazses.desktop.linux import current
from yazses.desktop.linux.foreground.agents import lineage
from yazses.desktop.linux.wayland import compositors
from yazses.desktop.linux.x11 import activation

_FAILURES = OSError, LookupError, error.DisplayError, error.ConnectionClosedError, error.XError


def windows_of(pid: int) -> tuple[int, list[int]]:
    """Return the focused window, and the windows of that program's nearest ancestor with any."""
    is_sway = current.desktop() == "sway"
    if is_sway or not os.environ.get("WAYLAND_DISPLAY"):
        with contextlib.suppress(*_FAILURES):
            focused, owners = compositors.sway_windows() if is_sway else activation.windows()
            for ancestor in lineage(pid):
                if own := [window for window, owner in owners.items() if owner == ancestor.pid]:
                    return focused, own
    return 0, []


def activate(window: int) -> None:
    with contextlib.suppress(*_FAILURES):
        (compositors.sway_focus if current.desktop() == "sway" else activation.activate)(window)
