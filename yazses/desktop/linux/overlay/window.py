"""A window at the foot of the active screen that can get neither the focus nor a click.

On Wayland it is a layer-shell surface. On X11 and Xwayland it bypasses the window manager.
"""

import math
import os
import sys
from typing import Any

from yazses.desktop.linux.overlay import UNSUITABLE
from yazses.desktop.linux.overlay.toolkit import Gdk, Gtk, LayerShell, cairo

ABOVE_THE_EDGE_PX = 48


def is_on_wayland() -> bool:
    return os.environ.get("GDK_BACKEND") == "wayland"


def require_a_safe_display() -> None:
    """An ordinary Wayland window would be given the focus, so there is none without layer-shell."""
    if not Gdk.Display.get_default() or (
        is_on_wayland() and not (LayerShell and LayerShell.is_supported())
    ):
        sys.exit(UNSUITABLE)


class Window:
    def __init__(self, pill: Any) -> None:
        kind = Gtk.WindowType.TOPLEVEL if is_on_wayland() else Gtk.WindowType.POPUP
        self.widget = window = Gtk.Window(type=kind, title="YazSes", resizable=False)
        self._pill, self._area = pill, None
        window.set_accept_focus(False)
        window.set_visual(window.get_screen().get_rgba_visual())
        window.connect_after("map", _let_clicks_through)
        window.connect_after("size-allocate", _let_clicks_through)
        window.add(pill)
        if is_on_wayland():  # With no output named, the compositor picks the active one.
            LayerShell.init_for_window(window)
            LayerShell.set_namespace(window, "yazses-overlay")
            LayerShell.set_layer(window, LayerShell.Layer.OVERLAY)
            LayerShell.set_anchor(window, LayerShell.Edge.BOTTOM, True)
            LayerShell.set_margin(window, LayerShell.Edge.BOTTOM, ABOVE_THE_EDGE_PX)
        else:
            window.set_type_hint(Gdk.WindowTypeHint.NOTIFICATION)
            window.connect("size-allocate", self._place)

    def show(self) -> None:
        if not self.widget.get_visible() and not is_on_wayland():
            self._area = self._active_monitor().get_workarea()
            set_class(self.widget, "flat", not self.widget.get_screen().is_composited())
            self._move(self.widget.get_preferred_size()[1])
        self.widget.show()

    def hide(self) -> None:
        self.widget.hide()

    def _active_monitor(self) -> Any:
        display = self.widget.get_display()
        if focused := self.widget.get_screen().get_active_window():
            return display.get_monitor_at_window(focused)
        _, x, y = display.get_default_seat().get_pointer().get_position()
        return display.get_monitor_at_point(x, y)

    def _move(self, size: Any) -> None:
        if area := self._area:
            bottom = area.y + area.height - ABOVE_THE_EDGE_PX
            self.widget.move(area.x + (area.width - size.width) // 2, bottom - size.height)

    def _place(self, _widget: Any, size: Any) -> None:
        """Nothing is transparent without a compositor, so the corners are cut off instead."""
        self._move(size)
        shape = None
        if self.widget.get_style_context().has_class("flat"):
            style = self._pill.get_style_context()
            shape = _rounded(size, style.get_property("border-radius", style.get_state()))
        self.widget.shape_combine_region(shape)


def set_class(widget: Any, name: str, is_on: bool) -> None:
    style = widget.get_style_context()
    (style.add_class if is_on else style.remove_class)(name)


def _let_clicks_through(window: Any, *_: object) -> None:
    """GTK resets the area that takes clicks whenever it makes or resizes the window."""
    window.input_shape_combine_region(cairo.Region())


def _rounded(size: Any, radius: int) -> Any:
    radius = min(radius, size.height // 2)
    rows = []
    for y in range(size.height):
        rise = max(0, radius - min(y, size.height - 1 - y) - 0.5)
        inset = round(radius - math.sqrt(radius**2 - rise**2))
        rows.append(cairo.RectangleInt(inset, y, size.width - 2 * inset, 1))
    return cairo.Region(rows)
