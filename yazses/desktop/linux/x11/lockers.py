"""Recognise a screen locker, which X11 gives no direct way to detect.

A locker grabs the keyboard and the pointer, and so gets every key while the focus stays where it
was. Menus and launchers grab both too, but do not cover a monitor.
"""

import contextlib
from typing import Any

from Xlib import X, error
from Xlib.display import Display

MARGIN_PX = 2
"""xsecurelock's cover is this much smaller than the screen."""


class Lockers:
    def __init__(self, display: Display) -> None:
        self._display, self._root = display, display.screen().root
        self._hidden = self._root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly)

    def input_is_grabbed(self) -> bool:
        """Whether other programs hold both devices. A key binding holds only the keyboard.

        A grab for a hidden window always fails, and its error says whether a grab is in force.
        """
        modes = X.GrabModeAsync, X.GrabModeAsync
        if self._hidden.grab_keyboard(False, *modes, X.CurrentTime) != X.AlreadyGrabbed:
            return False
        status = self._hidden.grab_pointer(False, 0, *modes, X.NONE, X.NONE, X.CurrentTime)
        return bool(status == X.AlreadyGrabbed)

    def screen_is_covered(self) -> bool:
        # The compositor's overlay, in which xsecurelock draws, is not listed among the children.
        windows = [self._root.query_pointer().child, *reversed(self._root.query_tree().children)]
        monitors = self._monitors()
        return any(self._is_cover(window, monitors) for window in windows if window)

    def _is_cover(self, window: Any, monitors: list[tuple[int, int]]) -> bool:
        with contextlib.suppress(error.XError):  # It may have been closed since.
            kind = window.get_attributes()
            shown = kind.map_state == X.IsViewable and kind.win_class == X.InputOutput
            if shown and kind.override_redirect:
                size = window.get_geometry()
                width, height = size.width + MARGIN_PX, size.height + MARGIN_PX
                fills = any(width >= across and height >= down for across, down in monitors)
                return fills and not self._is_frame(window)
        return False

    def _is_frame(self, window: Any) -> bool:
        """i3's frames are unmanaged windows too, but each has a managed one inside."""
        managed = self._display.get_atom("WM_STATE")
        return any(managed in child.list_properties() for child in window.query_tree().children)

    def _monitors(self) -> list[tuple[int, int]]:
        whole = self._root.get_geometry()
        sizes = [(whole.width, whole.height)]
        with contextlib.suppress(AttributeError, error.XError):  # A server without RandR 1.5.
            monitors = self._root.xrandr_get_monitors().monitors
            sizes += [(each.width_in_pixels, each.height_in_pixels) for each in monitors]
        return sizes
