"""The places where an agent may run. Each opens a terminal, presses keys and reads the screen.

Nothing may come between the terminal and the agent, or the daemon would find that instead. So the
terminal itself is set to write its text to a file at a key, which the agent never receives.
"""

import contextlib
import subprocess
import sys
from pathlib import Path

from tests.rig.desktop import Desktop
from tests.rig.processes import Programs, wait_until
from tests.rig.tmux import Tmux
from tests.rig.wayland import Sway

RELAY = sys.executable, "-I", Path(__file__).with_name("relay.py")
PRINT_KEY = "F12"
PRINT = "cat > {0}.part && mv {0}.part {0}"
XTERM_SETTINGS = """\
*VT100.geometry: 120x40
*VT100.printerCommand: {command}
*VT100.printerAutoClose: true
*VT100.printAttributes: 0
*VT100.translations: #override <Key>{key}: print()
"""
FOOT_SETTINGS = """\
[key-bindings]
pipe-visible=[sh -c "{command}"] {key}
"""


class Place:
    """A desktop, with a daemon that has our default settings."""

    def __enter__(self):
        with contextlib.ExitStack() as self._stack:
            self.desktop = self._stack.enter_context(Desktop())
            self._printed = self.desktop.root / "printed"
            self._up(PRINT.format(self._printed))
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def screen(self):
        self._printed.unlink(missing_ok=True)
        self.tap(PRINT_KEY)
        wait_until(self._printed.exists, "the terminal to print its screen")
        return self._printed.read_text(errors="replace")


class InXterm(Place):
    name = "xterm"

    def _up(self, print_command):
        settings = self.desktop.root / "xterm-settings"
        settings.write_text(XTERM_SETTINGS.format(command=print_command, key=PRINT_KEY))
        self.desktop.env["XENVIRONMENT"] = str(settings)
        self.desktop.up().start_daemon()

    def terminal(self, command):
        return contextlib.closing(self.desktop.screen.terminal(*command))

    def tap(self, key):
        self.desktop.screen.tap(key)

    def tap_with_control(self, key):
        self.desktop.screen.key_down("Control_L")
        self.tap(key)
        self.desktop.screen.key_up("Control_L")


class InTmux(InXterm):
    name = "tmux"

    @contextlib.contextmanager
    def terminal(self, command):
        with Tmux(self.desktop) as server:
            attach = "env", "-u", "TMUX", "tmux", "-S", server.socket, "new-session"
            with super().terminal((*attach, *command)):
                yield


class BehindRelay(InXterm):
    name = "relay"

    @contextlib.contextmanager
    def terminal(self, command):
        (socket := self.desktop.root / "relay").unlink(missing_ok=True)
        far = Programs(self.desktop.env, self.desktop.root / "relay.log")
        try:
            with far.start(*RELAY, "far", socket, *command, stdout=subprocess.PIPE).stdout as said:
                assert said.readline() == b"listening\n"
            with super().terminal((*RELAY, "near", socket)):
                yield
        finally:
            far.stop()


class OnSway(Place):
    name = "sway"

    def _up(self, print_command):
        (settings := self.desktop.root / "config_home/foot/foot.ini").parent.mkdir()
        settings.write_text(FOOT_SETTINGS.format(command=print_command, key=PRINT_KEY))
        self.desktop.sound.up()
        self.desktop.notifications.up()
        self._sway = self._stack.enter_context(Sway(self.desktop)).up()
        self.desktop.start_daemon(hotkey_backend="none")  # It would read the real keyboard.

    def terminal(self, command):
        return contextlib.closing(self._sway.terminal(*command))

    def tap(self, key):
        self._sway.run("wtype", "-k", key)

    def tap_with_control(self, key):
        self._sway.run("wtype", "-M", "ctrl", "-k", key, "-m", "ctrl")


PLACES = InXterm, InTmux, OnSway, BehindRelay
