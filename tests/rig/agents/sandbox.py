"""A home, a repository and a network of an agent's own, with only the scripted model on it."""

import contextlib
import json
import os
import shlex
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from tests.rig.agents import model
from tests.rig.processes import Programs, wait_until

SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"


class Sandbox:
    def __init__(self, agent):
        self._agent, self._program = agent, agent.program()

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            self.root = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="agent")))
            self.home, self.repository = self.root / "home", self.root / "repository"
            self._programs = Programs({"PATH": SYSTEM_PATH}, self.root / "model.log")
            stack.callback(self._programs.stop)
            self._furnish()
            self._start_model()
            stack.callback(self._end_processes)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def command(self):
        """Start the agent as a job of an interactive shell, which ends when the agent does."""
        variables = self._agent.environment | {
            "HOME": self.home,
            "TMPDIR": self.root / "tmp",
            "PATH": f"{Path(shutil.which('node')).parent}:{SYSTEM_PATH}",
            "LANG": "C.UTF-8",
        }
        enter = f"nsenter --target={self._model.pid} --user --net --preserve-credentials"
        words = *(f"{k}={v}" for k, v in variables.items()), self._program, *self._agent.arguments
        run = f'env -i -C {self.repository} TERM="$TERM" {shlex.join(map(str, words))}'
        return "bash", "--norc", "-ic", f"{enter} {run}; exit"

    def connect(self, desktop, *options):
        """Run `yazses connect` in our home, where a link then leads to that desktop's daemon."""
        if not (signpost := self.home / ".local/state/yazses/daemon.sock").is_symlink():
            signpost.parent.mkdir(parents=True)
            signpost.symlink_to(desktop.socket)
        homes = {"HOME": str(self.home), "XDG_CONFIG_HOME": str(self.home / ".config")}
        done = desktop.yazses("connect", self._agent.name, "--yes", *options, **homes)
        assert done.returncode == 0, done.stderr

    def messages(self):
        """What the model has been told, in order."""
        lines = self._messages.read_text().split("\n")[:-1]
        return [json.loads(line).removesuffix(self._agent.padding) for line in lines]

    def rules(self):
        folders, patterns = (self.home, self.repository), self._agent.rules
        paths = [path for folder in folders for each in patterns for path in folder.glob(each)]
        return {path: path.read_text() for path in paths}

    def processes(self):
        """The ids of all that run in our namespace, even those that have left their parents."""
        pids = [int(path.name) for path in Path("/proc").glob("[0-9]*")]
        return [pid for pid in pids if _network_of(pid) == self._network]

    def _furnish(self):
        (self.root / "tmp").mkdir()
        self._programs.run("git", "init", "--quiet", self.repository)
        for name, text in self._agent.settings(self.repository).items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_text(text)

    def _start_model(self):
        """A user namespace lets an ordinary user make the network, and raise its loopback."""
        self._messages = self.root / "messages"
        unshare = "unshare", "--user", "--map-current-user", "--keep-caps", "--net"
        serve = sys.executable, "-I", model.__file__, self._messages
        script = 'ip link set lo up && exec "$@"'
        self._model = self._programs.start(*unshare, "sh", "-c", script, "sh", *serve)

        def serving():
            assert self._model.poll() is None, (self.root / "model.log").read_text()
            return self._messages.exists()

        wait_until(serving, "the scripted model")
        self._network = _network_of(self._model.pid)
        assert self._network not in (None, _network_of(os.getpid()))

    def _end_processes(self):
        """The model goes last: while it lives, no other namespace can get our number."""

        def none_left():
            pids = set(self.processes()) - {self._model.pid}
            for pid in pids:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            return not pids

        if self._model.poll() is None:
            wait_until(none_left, "the agent's processes to end")


def _network_of(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/ns/net").readlink()
