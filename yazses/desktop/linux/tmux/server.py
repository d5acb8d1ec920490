"""Talk to a tmux server. Words go through stdin, because other users can read arguments."""

import contextlib
import getopt
import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from yazses.actions import Stroke
from yazses.desktop.linux.tmux import keys
from yazses.desktop.posix import programs
from yazses.faults import Fault, YazsesError

TIMEOUT_S = 5
OPTIONS = "2c:CDdf:hlL:NqS:T:uUvV"
PANE = "#{pane_id} #{pane_pid} #{pane_in_mode}"


class Server(Struct, frozen=True):
    command: tuple[str, ...]

    @classmethod
    def at(cls, socket: str, program: str = "") -> "Server":
        """With no socket, it is the default server."""
        is_tmux = Path(program).name == "tmux" and Path(program).is_file()
        if not (path := program if is_tmux else programs.find("tmux")):
            raise YazsesError(Fault.NO_TMUX_PANE, "tmux is not installed.")
        return cls((path, *(["-S", str(Path(socket).expanduser())] if socket else [])))

    @classmethod
    def of_client(
        cls, program: str, arguments: list[str], environment: Mapping[str, str]
    ) -> "Server":
        """Find the socket as that client did. Its own program is sure to suit the server."""
        options: dict[str, str] = {}
        with contextlib.suppress(getopt.GetoptError):
            options = dict(getopt.getopt(arguments[1:], OPTIONS)[0])
        folder = Path(environment.get("TMUX_TMPDIR") or "/tmp", f"tmux-{os.getuid()}")
        inherited = "" if "-L" in options else environment.get("TMUX", "").partition(",")[0]
        socket = options.get("-S") or inherited or folder / options.get("-L", "default")
        return cls.at(str(Path(environment.get("PWD", "/"), socket)), program)

    def shown_by(self, client: int) -> tuple["Pane", int, set[int]]:
        """Return a client's active pane, the server's pid, and the first pid of every pane."""
        clients = "list-clients", "-F", f"#{{client_pid}} #{{pid}} {PANE}"
        answer = self.run(*clients, ";", "list-panes", "-a", "-F", "#{pane_pid}")
        rows = [line.split() for line in answer.splitlines()]
        for pid, server, *pane in (row for row in rows if len(row) > 1):
            if int(pid) == client:
                return self.pane(*pane), int(server), {int(row[0]) for row in rows if len(row) == 1}
        raise YazsesError(Fault.NO_TMUX_PANE, "The server does not know that client.")

    def pane(self, id: str, pid: str, in_mode: str) -> "Pane":
        return Pane(self, id, int(pid), in_mode != "0")

    def run(self, *arguments: str, stdin: str = "") -> str:
        # With TMUX_PANE, the pane in which the daemon was started would always be the current one.
        env = {name: value for name, value in os.environ.items() if name != "TMUX_PANE"}
        command, data = [*self.command, *arguments], stdin.encode()
        try:
            done = subprocess.run(
                command, input=data, env=env, capture_output=True, timeout=TIMEOUT_S
            )
        except subprocess.TimeoutExpired as error:
            raise YazsesError(Fault.NO_TMUX_PANE, "tmux does not answer.") from error
        if done.returncode:
            # tmux's own message would quote the keys, which are heard words.
            complaint = "It refused the keys" if stdin else os.fsdecode(done.stderr).strip()
            raise YazsesError(Fault.NO_TMUX_PANE, f"tmux: {complaint}.")
        return os.fsdecode(done.stdout)


class Pane(Struct, frozen=True):
    """In copy mode, letters are commands and a paste is lost, so all that is sent leaves it."""

    server: Server
    id: str
    pid: int
    is_in_a_mode: bool

    def send(self, strokes: Sequence[Stroke]) -> None:
        script = [f"copy-mode -q -t {self.id}"]
        script += [f"send-keys -t {self.id} {keys.arguments(stroke)}" for stroke in strokes]
        self.server.run("source-file", "-", stdin="\n".join(script) + "\n")

    def paste(self, text: str) -> None:
        """tmux brackets it if the program has asked for that. No buffer is left behind."""
        buffer, pane = ("-b", f"yazses-{os.getpid()}"), ("-t", self.id)
        load, paste = ("load-buffer", *buffer, "-"), ("paste-buffer", "-dpr", *buffer, *pane)
        self.server.run("copy-mode", "-q", *pane, ";", *load, ";", *paste, stdin=text)
