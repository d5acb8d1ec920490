"""Headless mutter with GNOME's real portal, and a keyboard that stands for the user's."""

import subprocess
import time

from jeepney import DBusAddress, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from tests.rig.processes import wait_until
from tests.rig.wayland import Wayland

MUTTER = "org.gnome.Mutter.RemoteDesktop"
EXPORTED = "WAYLAND_DISPLAY", "DISPLAY", "XAUTHORITY"


class Gnome(Wayland):
    def up(self):
        bus = self.env["DBUS_SESSION_BUS_ADDRESS"]
        self._bus = open_dbus_connection(bus)
        self.env.update(XDG_CURRENT_DESKTOP="GNOME", DBUS_SYSTEM_BUS_ADDRESS=bus)
        self.env.update(GSETTINGS_BACKEND="memory", GSK_RENDERER="cairo", GTK_A11Y="none")
        told = self._root / "session"
        tell = f"printenv {' '.join(EXPORTED)} >{told}.new; mv {told}.new {told}; exec sleep inf"
        options = "--wayland", "--headless", "--virtual-monitor", "1280x720", "--sm-disable"
        self.start("mutter", *options, "--", "sh", "-c", tell)
        wait_until(told.exists, self._log.read_text)
        self.env.update(zip(EXPORTED, told.read_text().split(), strict=True))
        self._wait_for_name(MUTTER)
        [path] = self._call("/org/gnome/Mutter/RemoteDesktop", MUTTER, "CreateSession")
        self._session = path, f"{MUTTER}.Session"
        self._call(*self._session, "Start")
        self.tap(0xFFE1)  # The seat has no keyboard until one is used.
        self.start("/usr/libexec/xdg-desktop-portal-gnome")
        self._wait_for_name("org.freedesktop.impl.portal.desktop.gnome")
        self.start("/usr/libexec/xdg-desktop-portal")
        self._wait_for_name("org.freedesktop.portal.Desktop")
        return self

    def terminal(self):
        terminal = self.open_foot()
        time.sleep(1)  # Nothing tells when it has the focus.
        return terminal

    def pasted(self, *_):
        """wl-paste would have to take the focus."""
        command = "xclip", "-selection", "clipboard", "-out"
        return subprocess.run(command, env=self.env, capture_output=True).stdout

    def tap(self, *keysyms):
        for down, order in ((True, keysyms), (False, keysyms[::-1])):
            for keysym in order:
                self._call(*self._session, "NotifyKeyboardKeysym", "ub", (keysym, down))

    def _call(self, path, interface, *call):
        message = new_method_call(DBusAddress(path, MUTTER, interface), *call)
        return unwrap_msg(self._bus.send_and_get_reply(message))

    def _wait_for_name(self, name):
        def owned():
            return self._bus.send_and_get_reply(message_bus.NameHasOwner(name)).body[0]

        wait_until(owned, self._log.read_text)
