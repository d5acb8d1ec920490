"""A private Xvfb with terminals, and a keyboard that stands for the user's."""

import contextlib
import socket
import subprocess
import sys
import time
import weakref
from itertools import count
from pathlib import Path

from Xlib import XK, X, error
from Xlib.display import Display

from tests.rig.processes import Programs, end, wait_until

READER = Path(__file__).with_name("reader.py")


def reader(log, posing_as):
    """The command of a program that logs what it receives. Its name decides how it is sent text."""
    (script := log.with_name(f"{log.name}.bin") / posing_as).parent.mkdir(exist_ok=True)
    script.write_bytes(READER.read_bytes())
    return sys.executable, script, log


class Terminal:
    def __init__(self, process, window, log):
        self.process, self.window, self._log, self._skip = process, window, log, 0

    def reads(self):
        """One (time.monotonic(), bytes) for each read since `clear`."""
        lines = self._log.read_text().split("\n")[self._skip : -1]
        return [(float(when), bytes.fromhex(data)) for when, data in map(str.split, lines)]

    @property
    def text(self):
        return b"".join(data for _, data in self.reads()).decode(errors="replace")

    def settled(self):
        """The text, once no more is arriving."""
        seen = None
        while seen != (seen := self.text):
            time.sleep(0.15)
        return seen

    def clear(self):
        self._skip += len(self.reads())

    def close(self):
        end(self.process)


class Screen(Programs):
    def __init__(self, root, env):
        super().__init__(env, root / "screen.log")
        self._root, self._numbers = root, count()

    def up(self):
        """Start the server; after the first time, on the same display number."""
        options = ["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "800x600x24"]
        number = self.env.get("DISPLAY") or self._reserve_a_number()
        self.server = self.start("Xvfb", number, *options, stdout=subprocess.PIPE)
        with self.server.stdout as pipe:
            self.env["DISPLAY"] = f":{int(pipe.readline())}"
        self.display = Display(self.env["DISPLAY"])
        self.display.xtest_grab_control(True)  # Like real keys, ours do not wait for a server grab.

    def stop(self):
        with contextlib.suppress(AttributeError, error.ConnectionClosedError):
            self.display.close()
        super().stop()

    def terminal(self, *command, application="XTerm", posing_as="sh", folder=".", brackets=False):
        """Open a focused xterm. Without a command, it records what it receives."""
        title = f"terminal-{next(self._numbers)}"
        log = self._root / title
        program = command or reader(log, posing_as)
        if brackets:
            program = "sh", "-c", r'printf "\033[?2004h"; exec "$@"', "sh", *program
        options = "-u8", "-class", application, "-title", title, "-xrm", "*allowTitleOps: false"
        process = self.start("xterm", *options, "-e", "env", "-C", folder, *program)
        window = self.run("xdotool", "search", "--sync", "--onlyvisible", "--name", f"^{title}$")
        if not command:
            wait_until(log.exists, "the terminal's reader")
        terminal = Terminal(process, int(window), log)
        self.focus(terminal)
        return terminal

    def focus(self, terminal):
        """As a window manager would: on an ordinary connection."""
        with contextlib.closing(Display(self.env["DISPLAY"])) as display:
            display.set_input_focus(terminal.window, X.RevertToPointerRoot, X.CurrentTime)
            display.sync()

    def key_down(self, name):
        return self._fake(X.KeyPress, self._keycode(name))

    def key_up(self, name):
        return self._fake(X.KeyRelease, self._keycode(name))

    def tap(self, name):
        self.key_down(name)
        self.key_up(name)

    def click(self):
        self._fake(X.ButtonPress, 1)
        self._fake(X.ButtonRelease, 1)

    def set_layout(self, *arguments):
        self.run("setxkbmap", *arguments)

    def _reserve_a_number(self):
        """Left to Xvfb, another rig could take it during a restart, and get our daemon's keys."""
        weakref.finalize(self, (claim := socket.socket(socket.AF_UNIX)).close)
        for number in range(1000, 2000):
            with contextlib.suppress(OSError):
                if not Path(f"/tmp/.X11-unix/X{number}").exists():
                    claim.bind(f"\0yazses-rig-display-{number}")
                    return f":{number}"
        raise OSError("no display number is free")

    def _keycode(self, name):
        """By the American layout, as a physical key would be."""
        return self.display.keysym_to_keycode(XK.string_to_keysym(name))

    def _fake(self, kind, code):
        self.display.xtest_fake_input(kind, code)
        when = time.monotonic()
        self.display.sync()
        return when
