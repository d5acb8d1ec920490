"""Which desktop this session is."""

import os

KNOWN = ("gnome", "kde", "hyprland", "niri", "sway")
SOCKETS = {"HYPRLAND_INSTANCE_SIGNATURE": "hyprland", "NIRI_SOCKET": "niri", "SWAYSOCK": "sway"}
"""A compositor that was started from a console may set nothing but its socket's variable."""


def desktop() -> str:
    """Return one of `KNOWN`, or an empty string for any other desktop."""
    names = os.environ.get("XDG_CURRENT_DESKTOP", "").lower().split(":")
    names += [name for variable, name in SOCKETS.items() if os.environ.get(variable)]
    return next((name for name in names if name in KNOWN), "")
