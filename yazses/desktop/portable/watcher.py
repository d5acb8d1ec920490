"""The daemon's side of the process that watches the keys.

The system waits for a hook at every key that is pressed in any program. In a process of its own,
the hook never waits for the daemon's work, and the daemon never learns which keys they are.
"""

import threading
from subprocess import DEVNULL, PIPE

from yazses import system
from yazses.config.schema import Hotkey
from yazses.desktop.keyboard import Input, OnInput
from yazses.desktop.portable import watching
from yazses.faults import Fault, YazsesError


class HookWatcher:
    sees_keys = True

    def __init__(self, settings: Hotkey, on_input: OnInput) -> None:
        self.hotkey = settings.key
        command = watching.__name__, settings.key, settings.command_key
        self._process = system.children.start_blocking(
            *command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL
        )
        if (first := self._line()) != watching.READY:
            self.close()
            raise YazsesError(Fault.named(first) if first else Fault.NO_HOTKEY_BACKEND)
        threading.Thread(target=self._relay, args=[on_input], name="hotkey", daemon=True).start()

    def key_held(self) -> bool:
        return False  # The keyboard asks the system itself.

    def caps_lock(self) -> bool:
        return False  # Characters are sent as such, so it changes none.

    def maintain(self) -> None:
        if (status := self._process.poll()) is not None:
            raise YazsesError(Fault.NO_HOTKEY_BACKEND, f"The hook ended with status {status}.")

    def close(self) -> None:
        self._process.kill()
        self._process.wait()

    def _line(self) -> str:
        assert self._process.stdout
        return self._process.stdout.readline().decode().strip()

    def _relay(self, on_input: OnInput) -> None:
        while name := self._line():
            on_input(Input[name])
