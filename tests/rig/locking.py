"""Real screen lockers, and a stand-in for those that GNOME and KDE have built in."""

import contextlib
import re
import signal
import threading

from jeepney import HeaderFields, message_bus, new_error, new_method_return
from jeepney.io.blocking import open_dbus_connection
from Xlib import X

from tests.rig.processes import end, wait_until


@contextlib.contextmanager
def swaylock(desktop):
    """Yields a function that counts the keys which swaylock has received."""
    trace = desktop.root / "swaylock.trace"
    with trace.open("wb") as file:
        locker = desktop.sway.start("env", "WAYLAND_DEBUG=1", "swaylock", stderr=file)

    def events(name):
        return len(re.findall(rf"wl_keyboard[@#]\d+\.{name}\(", trace.read_text()))

    try:
        wait_until(lambda: events("enter"), trace.read_text)
        yield lambda: events("key")
    finally:
        locker.send_signal(signal.SIGUSR1)  # It unlocks.
        locker.wait(30)
        desktop.sway.run("swaymsg", "nop")  # sway has seen it go.


@contextlib.contextmanager
def x11_locker(desktop, *command):
    display = desktop.screen.display
    hidden = display.screen().root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly)

    def grabbed():
        status = hidden.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
        return status == X.AlreadyGrabbed

    def under_the_pointer():
        return display.screen().root.query_pointer().child

    before, locker = under_the_pointer(), desktop.screen.start(*command)
    try:
        wait_until(lambda: grabbed() and under_the_pointer() != before, command[0])
        yield
    finally:
        end(locker)
        wait_until(lambda: not grabbed() and under_the_pointer() == before, "the unlock")


class ScreenSaver:
    """Answers `GetActive` under one name, at one path."""

    GNOME = "org.gnome.Shell.ScreenShield", "/org/gnome/ScreenSaver", "org.gnome.ScreenSaver"
    KDE = (
        "org.freedesktop.ScreenSaver",
        "/org/freedesktop/ScreenSaver",
        "org.freedesktop.ScreenSaver",
    )

    def __init__(self, desktop, name, path, interface):
        self.active = False
        """None refuses the question, as GNOME and niri do under KDE's name."""
        self._question = path, interface, "GetActive"
        self._bus = open_dbus_connection(desktop.env["DBUS_SESSION_BUS_ADDRESS"])
        self._bus.send_and_get_reply(message_bus.RequestName(name))
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self):
        names = HeaderFields.path, HeaderFields.interface, HeaderFields.member
        with self._bus, contextlib.suppress(OSError):
            while call := self._bus.receive():
                if tuple(map(call.header.fields.get, names)) != self._question:
                    continue
                if self.active is None:
                    self._bus.send(new_error(call, "org.freedesktop.DBus.Error.NotSupported"))
                else:
                    self._bus.send(new_method_return(call, "b", (self.active,)))
