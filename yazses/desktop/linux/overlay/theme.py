"""Style the window, and keep it as light or as dark as the desktop."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from yazses.desktop.linux.overlay.toolkit import Gio, GLib, Gtk
from yazses.desktop.linux.overlay.window import set_class

PORTAL = (
    "org.freedesktop.portal.Desktop",
    "/org/freedesktop/portal/desktop",
    "org.freedesktop.portal.Settings",
)
COLOUR_SCHEME = "org.freedesktop.appearance", "color-scheme"
PREFERS_DARK = {1: True, 2: False}
PATIENCE_MS = 100


class Theme:
    def __init__(self, window: Any) -> None:
        self._window = window
        style = Gtk.CssProvider()
        style.load_from_data(Path(__file__).with_name("style.css").read_bytes())
        priority = Gtk.STYLE_PROVIDER_PRIORITY_APPLICATION
        Gtk.StyleContext.add_provider_for_screen(window.get_screen(), style, priority)

    def refresh(self) -> None:
        """If the portal states no preference, a GTK theme with light text counts as dark."""
        if (is_dark := _portals_preference()) is None:
            is_known, text = self._window.get_style_context().lookup_color("theme_fg_color")
            is_dark = is_known and text.red + text.green + text.blue > 1.5
        set_class(self._window, "dark", is_dark)


def _portals_preference() -> bool | None:
    try:
        bus, flags = Gio.bus_get_sync(Gio.BusType.SESSION), Gio.DBusCallFlags.NO_AUTO_START
        key = GLib.Variant("(ss)", COLOUR_SCHEME)
        [scheme] = bus.call_sync(*PORTAL, "Read", key, None, flags, PATIENCE_MS).unpack()
    except GLib.Error:
        return None
    return PREFERS_DARK.get(scheme)
