"""GNOME Shell, headless, with its own portal and settings, and a keyboard for its user."""

import contextlib
import json
import subprocess

from evdev import ecodes
from jeepney import DBusErrorResponse

from tests.desktops.system import System
from tests.rig.processes import wait_until

SHELL = "org.gnome.Shell", "/org/gnome/Shell", "org.gnome.Shell"
REMOTE_ACCESS = "global.backend.get_remote_access_controller()"
KEYBOARD = """global.keys = imports.gi.Clutter.get_default_backend().get_default_seat()
    .create_virtual_device(imports.gi.Clutter.InputDeviceType.KEYBOARD_DEVICE); true"""
TRACK_SHARING = f"{REMOTE_ACCESS}.connect('new-handle', (_, handle) => global.sharing = handle)"
SHORTCUT_DIALOG, TYPING_DIALOG = "Add Keyboard Shortcuts", "Remote Desktop"


class Gnome(System):
    def up(self):
        self.env.update(XDG_CURRENT_DESKTOP="GNOME", XDG_SESSION_TYPE="wayland")
        self.env.update(GSETTINGS_BACKEND="keyfile", GSK_RENDERER="cairo", GTK_A11Y="none")
        # Unsafe mode lets us look at the shell's windows and work its controls.
        options = "--headless", "--virtual-monitor=1024x768", "--unsafe-mode"
        self.serve(SHELL[0], "gnome-shell", "--wayland", "--wayland-display=gnome", *options)
        wait_until(self._has_started, self._log.read_text, seconds=120)
        for name in ("WAYLAND_DISPLAY", "DISPLAY", "XAUTHORITY"):
            self.env[name] = self.shell(f"imports.gi.GLib.getenv('{name}')")
        self.shell(f"Main.welcomeDialog?.close(); Main.overview.hide(); {TRACK_SHARING}")
        self.shell(KEYBOARD)
        self.tap(ecodes.KEY_LEFTSHIFT)  # The seat has no keyboard until one is used.
        self.serve_on_demand(
            "org.gnome.Settings.GlobalShortcutsProvider",
            "/usr/libexec/gnome-control-center-global-shortcuts-provider",
        )
        self.serve(
            "org.freedesktop.impl.portal.desktop.gnome", "/usr/libexec/xdg-desktop-portal-gnome"
        )
        self.serve_portal()
        return self

    def shell(self, script):
        worked, result = self.call(*SHELL, "Eval", "s", (script,))
        assert worked, result
        return json.loads(result or "null")

    def move(self, code, down):
        self.shell(f"global.keys.notify_key(0, {code}, {int(down)})")

    def windows(self):
        return self.shell("global.display.list_all_windows().map(each => each.title)")

    def activate(self, title):
        window = f"global.display.list_all_windows().find(each => each.title == {title!r})"
        self.shell(f"Main.activateWindow({window})")

    def allow_shortcut(self):
        self.answer(SHORTCUT_DIALOG, "LEFTALT+A")

    def allow_typing(self):
        self.answer(TYPING_DIALOG, "TAB", "SPACE", "LEFTALT+S")  # Switch it on, and Share.

    def stop_sharing(self):
        """What the button in the top bar does."""
        self.shell("global.sharing.stop()")

    @contextlib.contextmanager
    def as_if_locked(self):
        """A headless shell has no lock screen. This is what one does to remote control."""
        self.shell(f"{REMOTE_ACCESS}.inhibit_remote_access()")
        yield
        self.shell(f"{REMOTE_ACCESS}.uninhibit_remote_access()")

    def pasted(self, *_):
        """wl-paste would have to take the focus."""
        command = "xclip", "-selection", "clipboard", "-out"
        return subprocess.run(command, env=self.env, capture_output=True).stdout

    def _has_started(self):
        with contextlib.suppress(DBusErrorResponse, AssertionError):
            return self.shell("Main.layoutManager._startingUp === false")
