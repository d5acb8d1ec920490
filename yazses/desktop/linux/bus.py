"""The session's D-Bus: where it is, and asking where the display is."""

import os
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, Message, Properties
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from yazses import paths

TIMEOUT_S = 2
FAILURES = (OSError, ValueError, RuntimeError, DBusErrorResponse)
"""jeepney raises these when there is no bus, or no answer."""

SYSTEMD = DBusAddress(
    "/org/freedesktop/systemd1", "org.freedesktop.systemd1", "org.freedesktop.systemd1.Manager"
)


def address() -> str:
    usual = f"unix:path={paths.runtime_dir().parent / 'bus'}"
    return os.environ.get("DBUS_SESSION_BUS_ADDRESS", usual)


def session_environment() -> dict[str, str]:
    """Return the variables that the desktop gave to the user's systemd, if one is running."""
    if (reply := ask(Properties(SYSTEMD).get("Environment"))) is None:
        return {}
    [(_signature, assignments)] = reply
    return dict(assignment.split("=", 1) for assignment in assignments)


def ask(call: Message) -> Any:
    try:
        with open_dbus_connection(address()) as bus:
            return unwrap_msg(bus.send_and_get_reply(call, timeout=TIMEOUT_S))
    except FAILURES:
        return None
