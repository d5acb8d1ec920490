"""Show a notification."""

import html

from jeepney import DBusAddress, new_method_call

from yazses.desktop.linux import bus

NOTIFICATIONS = DBusAddress(
    "/org/freedesktop/Notifications",
    "org.freedesktop.Notifications",
    "org.freedesktop.Notifications",
)


def notify(title: str, body: str) -> bool:
    """Return whether it was shown. Servers read markup in the body, so that is escaped."""
    hints = {"transient": ("b", True)}
    arguments = ("YazSes", 0, "audio-input-microphone", title, html.escape(body, quote=False))
    call = new_method_call(NOTIFICATIONS, "Notify", "susssasa{sv}i", (*arguments, [], hints, -1))
    return bus.ask(call) is not None
