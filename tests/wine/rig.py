"""The usual screen and sound server, with Windows programs on them."""

import json
import os
import subprocess
import time
from pathlib import Path

from tests.rig.desktop import HOTKEY, Desktop
from tests.rig.processes import wait_until


class WineDesktop(Desktop):
    def up(self):
        self.sound.up()
        self.screen.up()
        self.scripts = Path(os.environ["WINE_SCRIPTS"])
        self.windows_env = self.env | {
            name: f"Z:{path}" for name, path in self.env.items() if name.startswith("XDG_")
        }
        self._stack.callback(subprocess.run, ["wineserver", "--kill"], env=self.env)
        command = "wine", self.scripts / "python.exe", f"Z:{Path(__file__).with_name('inside.py')}"
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self._inside = subprocess.Popen(command, env=self.windows_env, **pipes)
        return self

    def ask(self, expression):
        self._inside.stdin.write(expression.encode() + b"\n")
        self._inside.stdin.flush()
        value, error = json.loads(self._inside.stdout.readline())
        assert not error, error
        return value

    def yazses(self, *arguments):
        return self.ask(f"run({[f'Z:{self.scripts}/yazses.exe', *arguments]!r})")

    def start_daemon(self):
        assert "is ready" in (said := self.yazses("start")), said + self.daemon_output()
        return self

    def set(self, name, value):
        self.yazses("config", "set", name, value)

    def daemon_output(self):
        return self.log_file.read_text()

    def bring_up(self, kind):
        """There is no window manager, so this gives it the focus as one would."""
        window = wait_until(lambda: self.ask(f"window({kind!r})"), kind)

        def has_the_focus():
            self.ask(f"ctypes.windll.user32.SetForegroundWindow({window})")
            time.sleep(0.3)
            return self.ask("front()") == window

        wait_until(has_the_focus, f"the focus in {kind}")
        return window

    def wait_for_state(self, state):
        wait_until(lambda: self.ask("status('state')") == state, self.daemon_output, seconds=120)

    def press(self, key=HOTKEY):
        self.screen.key_down(key)
        self.wait_for_the_microphone()

    def wait_for_the_microphone(self):
        wait_until(lambda: self.ask("status('microphone_open')"), self.daemon_output)
        time.sleep(0.5)

    def typed(self):
        self.wait_for_state("idle")
        seen = None
        while seen != (seen := self.ask("notepad_text()")):
            time.sleep(0.3)
        return seen
