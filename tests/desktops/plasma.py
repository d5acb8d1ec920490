"""KWin's virtual back end, with Plasma's own portal, and a keyboard for its user."""

import os
from unittest import mock

from evdev import ecodes

from tests.desktops.system import System
from tests.rig.processes import wait_for_server
from yazses.desktop.linux.wayland.connection import Connection, request

AUTHENTICATE, KEYBOARD_KEY = 0, 10
WINDOWS = "org.kde.KWin", "/WindowsRunner", "org.kde.krunner1"
SHORTCUT_DIALOG = "Global Shortcuts Requested"
TYPING_DIALOGS = {"trixie": "Remote control requested", "forky": "Remote Control"}


class Plasma(System):
    def up(self):
        major = "5" if self.suite == "bookworm" else "6"
        self.env.update(XDG_CURRENT_DESKTOP="KDE", KDE_SESSION_VERSION=major)
        self.env.update(XDG_SESSION_TYPE="wayland", QT_QUICK_BACKEND="software")
        socket = self._root / "runtime_dir/kwin"
        # KWin offers its fake keyboard only to the programs that it knows, unless told otherwise.
        kwin = "env", "KWIN_WAYLAND_NO_PERMISSION_CHECKS=1", "KWIN_COMPOSE=Q", "kwin_wayland"
        self.serve("org.kde.kglobalaccel", *kwin, "--virtual", "--no-lockscreen", "--socket=kwin")
        wait_for_server(socket, self._log.read_text)
        self.env.update(WAYLAND_DISPLAY=str(socket), QT_QPA_PLATFORM="wayland")
        with mock.patch.dict(os.environ, WAYLAND_DISPLAY=str(socket)):
            self._wayland = Connection()
        self._keys = self._wayland.bind("org_kde_kwin_fake_input", version=4)
        self._wayland.send(request(self._keys, AUTHENTICATE, "tests", "The user's keyboard"))
        self.tap(ecodes.KEY_LEFTSHIFT)
        self.serve_back_end()
        self.serve_portal()
        return self

    def serve_back_end(self):
        program = "sh", "-c", "exec /usr/lib/*/libexec/xdg-desktop-portal-kde"
        self.back_end = self.serve("org.freedesktop.impl.portal.desktop.kde", *program)

    def move(self, code, down):
        self._wayland.send(request(self._keys, KEYBOARD_KEY, code, int(down)))
        self._wayland.roundtrip()

    def windows(self):
        [matches] = self.call(*WINDOWS, "Match", "s", ("window",))
        return {title: window for window, title, *_ in matches}

    def activate(self, title):
        self.call(*WINDOWS, "Run", "ss", (self.windows()[title], ""))

    def allow_shortcut(self):
        if self.suite == "forky":  # Before 6.4, Plasma has no dialog for it.
            self.answer(SHORTCUT_DIALOG, "ENTER")

    def allow_typing(self):
        if title := TYPING_DIALOGS.get(self.suite):  # Plasma 5.27 does not ask.
            self.answer(title, "ENTER")

    @property
    def settings_opened(self):
        """The attempt fails here, and says so."""
        return self._log.read_text().count("systemsettings://")
