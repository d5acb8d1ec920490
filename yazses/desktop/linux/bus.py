"""The session's D-Bus: where it is, showing a notification, and asking where the display is."""

import html
import os
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, Message, Properties, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from yazses import paths

TIMEOUT_S = 2
FAILURES = (OSError, ValueError, RuntimeError, DBusErrorResponse)
"""jeepney raises these when there is no bus, or no answer."""

NOTIFICATIONS = DBusAddress(
    "/org/freedesktop/Notifications",
    "org.freedesktop.Notifications",
    "org.freedesktop.Notifications",
)
SYSTEMD = DBusAddress(
    "/org/freedesktop/systemd1", "org.freedesktop.systemd1", "org.freedesktop.systemd1.Manager"
)


def address() -> str:
    usual = f"unix:path={paths.runtime_dir().parent / 'bus'}"
    return os.environ.get("DBUS_SESSION_BUS_ADDRESS", usual)


def notify(title: str, body: str) -> bool:
    """Return whether it was shown. Servers read markup in the body, so that is escaped."""
    hints = {"transient": ("b", True)}
    arguments = ("YazSes", 0, "audio-input-microphone", title, html.escape(body, quote=False))
    call = new_method_call(NOTIFICATIONS, "Notify", "susssasa{sv}i", (*arguments, [], hints, -1))
    return _ask(call) is not None


def session_environment() -> dict[str, str]:
    """Return the variables that the desktop gave to the user's systemd, if one is running."""
    if (reply := _ask(Properties(SYSTEMD).get("Environment"))) is None:
        return {}
    [(_signature, assignments)] = reply
    return dict(assignment.split("=", 1) for assignment in assignments)


def _ask(call: Message) -> Any:
    try:
        with open_dbus_connection(address()) as bus:
            return unwrap_msg(bus.send_and_get_reply(call, timeout=TIMEOUT_S))
    except FAILURES:
        return None
