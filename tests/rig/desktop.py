"""The whole rig: a home folder, a sound server, a screen, and the real daemon among them."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import ClassVar

from tests.rig import speech
from tests.rig.notifications import Notifications
from tests.rig.processes import Programs, wait_until
from tests.rig.screen import Screen
from tests.rig.sound import SoundServer
from yazses.client import Client, YazsesError

BIN = Path(sys.executable).parent
FOREIGN = (
    *("PULSE_", "PIPEWIRE_", "ALSA_", "ORT_", "XDG_", "YAZSES_"),
    *("DISPLAY", "WAYLAND_", "DBUS_", "XAUTHORITY"),
)
HOTKEY = "Control_R"


class Desktop:
    """Nothing runs until `up`, so that a test can bring the parts up in its own order."""

    usual_settings: ClassVar = {}

    def __init__(self, sound_server=SoundServer, programs=BIN):
        """`programs` is the folder with the `yazses` to run."""
        self._sound_server, self._yazses = sound_server, programs / "yazses"

    def __enter__(self):
        self._stack = contextlib.ExitStack()
        # Not pytest's folder: a socket's path is limited to 108 bytes.
        self.root = Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="rig")))
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(FOREIGN)}
        self.env.update(HOME=str(self.root), LC_ALL="C.UTF-8", XDG_DATA_HOME=str(speech.DATA_HOME))
        # The recording terminal poses as a shell so as to get keys, but is sent sentences.
        self.env.update(self.usual_settings, YAZSES_TEXT_SHELL_LINES="false")
        for name in ("RUNTIME_DIR", "CONFIG_HOME", "STATE_HOME"):
            (folder := self.root / name.lower()).mkdir(mode=0o700)
            self.env[f"XDG_{name}"] = str(folder)
        self.socket = self.root / "runtime_dir/yazses/daemon.sock"
        self.config_dir = self.root / "config_home/yazses"
        self.log_file = self.root / "state_home/yazses/daemon.log"
        self.client = Client(self.socket)
        self.sound = self._sound_server(self.root, self.env)
        self.screen = Screen(self.root, self.env)
        self.notifications = Notifications(self.root, self.env)
        self.programs = Programs(self.env, self.root / "daemon.out")
        for part in (self.sound, self.screen, self.notifications, self.programs):
            self._stack.callback(part.stop)
        for name in ("base", "parakeet"):
            speech.model_folder(name)
        return self

    def __exit__(self, *_):
        self._stack.close()

    def up(self):
        for part in (self.sound, self.screen, self.notifications):
            part.up()
        self.terminal = self.screen.terminal()
        return self

    def start_daemon(self, **settings):
        """Settings are named like `hotkey_key="f9"`. A daemon that is running is replaced."""
        self.programs.stop()
        variables = [f"YAZSES_{name.upper()}={value}" for name, value in settings.items()]
        # As `yazses start` does. In our session its file worker would give way to every other test.
        command = "env", *variables, self._yazses, "daemon"
        self.daemon = self.programs.start(*command, start_new_session=True)

        def ready():
            assert self.daemon.poll() is None, self.daemon_output()
            with contextlib.suppress(YazsesError):
                return self.client.status().state != "loading"

        wait_until(ready, self.daemon_output, seconds=120)
        return self

    def daemon_output(self):
        return (self.root / "daemon.out").read_text()

    def yazses(self, *arguments, stdin="", **variables):
        command = [self._yazses, *map(str, arguments)]
        env = self.env | variables
        return subprocess.run(command, env=env, input=stdin, capture_output=True, text=True)

    def wait_for_state(self, state):
        wait_until(lambda: self.client.status().state == state, self.daemon_output, seconds=120)

    def press(self, key=HOTKEY):
        """Hold the key until the moment of the cue."""
        self.screen.key_down(key)
        time.sleep(0.35)
        wait_until(lambda: self.client.status().microphone_open, self.daemon_output)

    def release(self, key=HOTKEY):
        return self.screen.key_up(key)

    def dictate(self, text, key=HOTKEY):
        """Say `text` during a hold; return what is then in the terminal."""
        self.hold(text, key)
        return self.typed()

    def hold(self, text, key=HOTKEY):
        recording = speech.spoken(text) if isinstance(text, str) else text
        self.press(key)
        self.sound.say(recording)
        self.release(key)

    def stays_idle_for(self, seconds):
        """Return whether nothing happened before such a stretch began."""
        start = busy_at = time.monotonic()
        while time.monotonic() < busy_at + seconds:
            busy_at = busy_at if self.client.status().state == "idle" else time.monotonic()
            time.sleep(0.02)
        return busy_at == start

    def typed(self):
        self.wait_for_state("idle")
        return self.terminal.settled()
