"""Run a desktop's programs from a Debian system that `tests/desktops/build` put in a folder."""

import os
import shlex
import sys
import time
from pathlib import Path

from evdev import ecodes
from jeepney import DBusAddress, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from tests.rig import speech
from tests.rig.processes import wait_until
from tests.rig.screen import READER, Terminal
from tests.rig.wayland import Wayland

SYSTEMS = Path(os.environ.get("DEBIAN_SYSTEMS") or speech.CACHE / "systems")
PYTHON = Path(sys.executable).resolve()


class System(Wayland):
    """The daemon, the sound server and the session bus stay on this machine.

    A subclass has `move` for a key, `windows` for their titles, and `activate` for one of them.
    """

    def __init__(self, desktop, suite):
        super().__init__(desktop)
        self.suite, self._services = suite, desktop.notifications.services
        assert (SYSTEMS / suite).is_dir(), f"Run: tests/desktops/build {suite}"
        self._bus = open_dbus_connection(self.env["DBUS_SESSION_BUS_ADDRESS"])
        self.env["DBUS_SYSTEM_BUS_ADDRESS"] = self.env["DBUS_SESSION_BUS_ADDRESS"]

    def inside(self, *argv, tied=True, suite=None):
        mounts = "--bind", SYSTEMS / (suite or self.suite), "/", "--dev", "/dev", "--proc", "/proc"
        shared = "--bind", "/tmp", "/tmp", "--ro-bind", "/sys", "/sys", "--tmpfs", "/run"
        shared += "--ro-bind", PYTHON, PYTHON  # KWin 5 reads the program of each client.
        path = "--setenv", "PATH", "/usr/bin"
        return (
            "/usr/bin/bwrap",
            *(["--die-with-parent"] if tied else []),
            *mounts,
            *shared,
            *path,
            "--",
            *argv,
        )

    def serve(self, name, *argv):
        """Start a program, and wait until it has this name on the bus."""
        process = self.start(*self.inside(*argv))
        wait_until(lambda: self.has(name), self._log.read_text, seconds=120)
        return process

    def serve_on_demand(self, name, *argv):
        """For a service that exits when it is idle."""
        command = shlex.join(map(str, self.inside(*argv, tied=False)))
        service = f"[D-BUS Service]\nName={name}\nExec={command}\n"
        (self._services / f"{name}.service").write_text(service)
        self._bus.send_and_get_reply(message_bus.UpdateActivationEnvironment(self.env))
        self._bus.send_and_get_reply(message_bus.ReloadConfig())

    def serve_portal(self):
        store = "org.freedesktop.impl.portal.PermissionStore"
        self.serve(store, "/usr/libexec/xdg-permission-store")
        self.serve("org.freedesktop.portal.Desktop", "/usr/libexec/xdg-desktop-portal")

    def has(self, name):
        return self._bus.send_and_get_reply(message_bus.NameHasOwner(name)).body[0]

    def call(self, name, path, interface, *call):
        message = new_method_call(DBusAddress(path, name, interface), *call)
        return unwrap_msg(self._bus.send_and_get_reply(message, timeout=60))

    def tap(self, *codes):
        for down, order in ((True, codes), (False, codes[::-1])):
            for code in order:
                self.move(code, down)

    def answer(self, title, *chords):
        """Wait for a dialog, and press chords such as `LEFTALT+A` in it."""
        wait_until(lambda: title in self.windows(), self.windows, seconds=60)
        self.activate(title)
        for chord in chords:
            time.sleep(1.5)  # Nothing tells when a dialog is ready for the next key.
            self.tap(*(ecodes.ecodes[f"KEY_{key}"] for key in chord.split("+")))
        wait_until(lambda: title not in self.windows(), self.windows)

    def terminal(self):
        log = self._root / f"foot-{next(self._numbers)}"
        # Debian 12's foot divides by the size of the screen, which a virtual one lacks.
        foot = "foot", "python3", "-c", READER.read_text(), log
        process = self.start(*self.inside(*foot, suite=self.suite.replace("bookworm", "trixie")))
        wait_until(log.exists, self._log.read_text)
        time.sleep(2)  # Nothing tells when it has the focus.
        return Terminal(process, process.pid, log)
