"""Ask GNOME or KDE, over the session's D-Bus, whether the screen is locked."""

import contextlib

from jeepney import DBusAddress, MessageFlag, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection

from yazses.desktop.linux import bus

SERVICES = (
    DBusAddress("/org/gnome/ScreenSaver", "org.gnome.Shell.ScreenShield", "org.gnome.ScreenSaver"),
    DBusAddress("/org/gnome/ScreenSaver", "org.gnome.ScreenSaver", "org.gnome.ScreenSaver"),
    DBusAddress(
        "/org/freedesktop/ScreenSaver", "org.freedesktop.ScreenSaver", "org.freedesktop.ScreenSaver"
    ),
)
"""These are the services of GNOME Shell itself, of its proxy, and of KDE's locker."""


class ScreenSaver:
    def __init__(self) -> None:
        self._bus: DBusConnection | None = None

    def is_active(self) -> bool:
        """Return False if no service answers, as most desktops have none."""
        try:
            self._bus = connection = self._bus or open_dbus_connection(bus.address())
            return any(_is_active(connection, service) for service in SERVICES)
        except bus.FAILURES:
            self.close()
            return False

    def close(self) -> None:
        if self._bus:
            self._bus.close()
        self._bus = None


def _is_active(connection: DBusConnection, service: DBusAddress) -> bool:
    call = new_method_call(service, "GetActive")
    call.header.flags |= MessageFlag.no_auto_start  # Another desktop's locker may be installed.
    with contextlib.suppress(TimeoutError):
        return bool(connection.send_and_get_reply(call, timeout=bus.TIMEOUT_S).body == (True,))
    return False
