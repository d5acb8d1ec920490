"""Type into a tmux pane. That needs no display, and reaches whatever the pane runs, even ssh."""

import os
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from yazses.actions import Stroke, Target
from yazses.config.schema import Injection
from yazses.desktop.keyboard import Obstacle, Sent
from yazses.desktop.linux import programs
from yazses.faults import Fault, YazsesError

TIMEOUT_S = 5
CHECK_EVERY_S = 15
"""A check starts a process, which an idle daemon should seldom do."""

PREFIXES = {"control": "C-", "alt": "M-", "shift": "S-"}
TMUX_NAMES = {
    "backspace": "BSpace", "delete": "DC", "insert": "IC", "page_up": "PPage", "page_down": "NPage",
}  # fmt: skip
CODE_POINTS = {"enter": 13, "escape": 27, "tab": 9, "space": 32, "backspace": 127}


class TmuxKeyboard:
    sees_focus = True
    sees_keys = False

    def __init__(self, settings: Injection) -> None:
        if not (program := programs.find("tmux")):
            raise YazsesError(Fault.NO_TMUX_PANE, "tmux is not installed.")
        socket = ["-S", str(Path(settings.tmux_socket).expanduser())]
        self._command = [program, *(socket if settings.tmux_socket else [])]
        self._chosen = ["-t", settings.tmux_pane] if settings.tmux_pane else []
        self._checked_at = 0.0
        self.focus()

    def focus(self) -> Target:
        """The chosen pane; with none chosen, the active pane of the session used last."""
        # `display-message` settles for another pane if ours is gone. `send-keys` fails instead.
        facts = "#{pid} #{pane_id} #{pane_dead}#{pane_input_off}#{pane_synchronized}"
        nothing = "send-keys", *self._chosen, "-l", ""
        answer = self._run(*nothing, ";", "display-message", *self._chosen, "-p", facts)
        window, _, flags = answer.strip().rpartition(" ")
        if flags != "000":
            raise YazsesError(Fault.NO_TMUX_PANE, "The pane is dead, disabled or synchronized.")
        self._checked_at = time.monotonic()
        return Target(window, "tmux")

    def send(self, strokes: Sequence[Stroke], target: Target) -> Sent:
        if self.focus() != target:
            return Sent(0, Obstacle.FOCUS_MOVED)
        _server, pane = str(target.window).split()
        script = [f"copy-mode -q -t {pane}"]  # In copy mode, letters are commands.
        script += [f"send-keys -t {pane} {_arguments(stroke)}" for stroke in strokes]
        # The script goes through stdin, because other users can read a command's arguments.
        self._run("source-file", "-", stdin="\n".join(script) + "\n")
        return Sent(len(strokes))

    def maintain(self) -> None:
        if time.monotonic() - self._checked_at > CHECK_EVERY_S:
            self.focus()

    def close(self) -> None:
        pass

    def _run(self, *arguments: str, stdin: str = "") -> str:
        # With TMUX_PANE, the pane in which the daemon was started would always be the current one.
        environment = {name: value for name, value in os.environ.items() if name != "TMUX_PANE"}
        done = subprocess.run(
            [*self._command, *arguments],
            input=stdin,
            env=environment,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_S,
        )
        if done.returncode:
            # tmux's own message would quote the keys, which are heard words.
            complaint = "It refused the keys" if stdin else done.stderr.strip()
            raise YazsesError(Fault.NO_TMUX_PANE, f"tmux: {complaint}.")
        return done.stdout


def _arguments(stroke: Stroke) -> str:
    """Characters go as hexadecimal bytes, so that tmux's parser never meets a heard word."""
    key, modifiers = stroke.key, set(stroke.modifiers)
    if "super" in modifiers:
        raise YazsesError(Fault.NOT_ON_LAYOUT, "tmux has no Super key.")
    if (key, modifiers) == ("tab", {"shift"}):
        return "BTab"
    if len(key) > 1 and not (modifiers and key in CODE_POINTS):
        prefix = "".join(PREFIXES[name] for name in sorted(modifiers))
        return prefix + TMUX_NAMES.get(key, key.capitalize())
    return "-H " + _as_terminal_sends(key, modifiers).encode().hex(" ")


def _as_terminal_sends(key: str, modifiers: set[str]) -> str:
    """Encode a chord ourselves: tmux would type its name, or send Shift+Enter as Enter."""
    character = chr(CODE_POINTS[key]) if len(key) > 1 else key
    escape = "\x1b" if "alt" in modifiers else ""
    rest = modifiers - {"alt"}
    if not rest:
        return escape + character
    if rest == {"shift"} and character.isalpha():
        return escape + character.upper()
    if rest == {"control"} and character in "abcdefghijklmnopqrstuvwxyz @[\\]^_":
        return escape + chr(ord(character) & 0x1F)
    weight = sum({"shift": 1, "alt": 2, "control": 4}[name] for name in modifiers)
    return f"\x1b[{ord(character)};{1 + weight}u"
