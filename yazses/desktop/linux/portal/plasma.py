"""Tell the releases of KDE Plasma apart, as their portals need different treatment."""

import os

from jeepney import DBusAddress, Properties

from yazses.desktop.linux import current
from yazses.desktop.linux.portal.connection import PATH, Connection

SHORTCUTS = DBusAddress(
    PATH, "org.freedesktop.impl.portal.desktop.kde", "org.freedesktop.impl.portal.GlobalShortcuts"
)


def is_running(portal: Connection) -> bool:
    return current.desktop() == "kde" or bool(shortcuts_version(portal))


def is_plasma_5() -> bool:
    return os.environ.get("KDE_SESSION_VERSION") == "5"


def shortcuts_version(portal: Connection) -> int:
    """Ask Plasma itself, as xdg-desktop-portal up to 1.20 always says 1. Without Plasma, 0."""
    reply = portal.peek(Properties(SHORTCUTS).get("version"))
    return int(reply[0][1]) if reply else 0
