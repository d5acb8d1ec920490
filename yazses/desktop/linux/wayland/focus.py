"""Which process owns the focused window. Wayland does not say, so each desktop has its own way."""

import logging
import time

from yazses.actions import Window
from yazses.desktop.linux import current
from yazses.desktop.linux.wayland import accessibility, compositors, kwin

log = logging.getLogger(__name__)

TIMEOUT_S = 0.25

WAYS = {
    "sway": compositors.sway,
    "hyprland": compositors.hyprland,
    "niri": compositors.niri,
    "kde": kwin.active_window,
    "gnome": accessibility.active_window,
}


def focused_window() -> Window:
    """Return an empty `Window` if the desktop does not say, or not in time."""
    if not (ask := WAYS.get(current.desktop())):
        return Window()
    try:
        return ask(time.monotonic() + TIMEOUT_S)
    except Exception as error:  # The reply is another program's, and may have any shape.
        # Only the error's type is logged: its text may quote a title.
        log.debug("the desktop did not name the focused window: %s", type(error).__name__)
        return Window()
