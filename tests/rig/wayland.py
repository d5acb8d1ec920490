"""A headless sway with foot terminals, in place of a rig's X11 screen."""

import json
import os
import pwd
import subprocess
import tempfile
from itertools import count
from pathlib import Path

from tests.rig.processes import Programs, wait_until
from tests.rig.screen import Terminal, reader

HEADLESS = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "WLR_LIBINPUT_NO_DEVICES": "1"}


class Wayland(Programs):
    """What any compositor's rig has: terminals, and a clipboard."""

    def __init__(self, desktop):
        super().__init__(desktop.env, desktop.root / "wayland.log")
        self._root, self._numbers = desktop.root, count()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def open_foot(self, *command, application="foot", posing_as="sh"):
        """Without a command, it records what it receives."""
        (log := self._root / f"foot-{next(self._numbers)}").unlink(missing_ok=True)
        program = command or reader(log, posing_as)
        process = self.start("foot", f"--app-id={application}", *program)
        wait_until(lambda: command or log.exists(), self._log.read_text)
        return Terminal(process, process.pid, log)

    def copy(self, data, kind="text/plain", *options):
        self.start("wl-copy", "--foreground", f"--type={kind}", *options, stdin=subprocess.PIPE)
        with self._running[-1].stdin as pipe:
            pipe.write(data)
        wait_until(lambda: self.pasted(kind, *options) == data, "the clipboard")

    def pasted(self, kind="text/plain", *options):
        command = "wl-paste", "--no-newline", f"--type={kind}", *options
        return subprocess.run(command, env=self.env, capture_output=True).stdout


class Sway(Wayland):
    def up(self, config="", **backend):
        """sway refuses to be root, so it has a folder and, if need be, a user of its own."""
        self._folder = tempfile.TemporaryDirectory(prefix="sway")
        folder = Path(self._folder.name)
        (folder / "config").write_text(f"xwayland disable\n{config}\n")
        self.env.update(WAYLAND_DISPLAY=str(folder / "wayland-1"), XDG_CURRENT_DESKTOP="sway")
        self.env["SWAYSOCK"] = str(folder / "ipc")
        own = HEADLESS | backend | {"XDG_RUNTIME_DIR": folder}
        who = {}
        if os.getuid() == 0:
            nobody = pwd.getpwnam("nobody")
            who = {"user": nobody.pw_uid, "group": nobody.pw_gid}
            os.chown(folder, *who.values())
        variables = [f"{name}={value}" for name, value in own.items()]
        command = "env", "-u", "WAYLAND_DISPLAY", *variables, "sway", "-c", folder / "config"
        self.server = self.start(*command, **who)
        wait_until(self._answers, self._log.read_text)
        if not backend:  # A seat's first keyboard loses its first key.
            self.start("wtype", "-s", "3600000")
        return self

    def stop(self):
        super().stop()
        self._folder.cleanup()

    def terminal(self, *command, **options):
        terminal = self.open_foot(*command, **options)
        wait_until(lambda: self.focused() == terminal.window, "the terminal's window")
        return terminal

    def focus(self, terminal):
        self.run("swaymsg", f"[pid={terminal.window}] focus")

    def hold(self, press, release):
        """With wtype's options, on a keyboard of its own. Close the process's stdin to let go."""
        return self.start("wtype", *press.split(), "-", *release.split(), stdin=subprocess.PIPE)

    def _answers(self):
        return not subprocess.run(["swaymsg", "nop"], env=self.env, capture_output=True).returncode

    def focused(self):
        nodes = [json.loads(self.run("swaymsg", "-t", "get_tree"))]
        for node in nodes:
            nodes += node["nodes"]
        return next((node.get("pid") for node in nodes if node["focused"]), None)
