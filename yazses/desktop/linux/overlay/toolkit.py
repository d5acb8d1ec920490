"""Import GTK 3, or exit with the status that says it is missing."""

import sys

from yazses.desktop.linux.overlay import NO_TOOLKIT

__all__ = ["GLib", "Gdk", "Gio", "Gtk", "LayerShell", "Pango", "cairo"]

try:
    import cairo
    import gi

    gi.require_versions({"Gdk": "3.0", "Gtk": "3.0", "Pango": "1.0"})
    gi.require_foreign("cairo")
    from gi.repository import GLib

    GLib.set_prgname("yazses-overlay")  # This names the window's class, so it precedes GTK's start.
    from gi.repository import Gdk, Gio, Gtk, Pango
except (ImportError, ValueError):
    sys.exit(NO_TOOLKIT)

try:
    gi.require_version("GtkLayerShell", "0.1")
    from gi.repository import GtkLayerShell as LayerShell
except (ImportError, ValueError):
    LayerShell = None
