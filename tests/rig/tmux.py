"""A private tmux server, whose panes record what they receive."""

import shlex
from itertools import count

from tests.rig.processes import Programs, wait_for_server, wait_until
from tests.rig.screen import Terminal, reader


class Tmux(Programs):
    def __init__(self, desktop):
        super().__init__(desktop.env, desktop.root / "tmux.log")
        self._root, self._numbers = desktop.root, count()
        self.socket = desktop.root / "tmux"

    def __enter__(self):
        self.start("tmux", "-D", "-f", "/dev/null", "-S", self.socket)
        wait_for_server(self.socket, "tmux")
        self.tmux("new-session", "-d", "cat")
        return self

    def __exit__(self, *_):
        self.stop()

    def tmux(self, *arguments):
        return self.run("tmux", "-S", self.socket, *arguments).strip()

    def new_window(self, *arguments):
        return self.tmux("new-window", *arguments)

    def pane(self, posing_as="sh"):
        log = self._root / f"pane-{next(self._numbers)}"
        command = shlex.join(map(str, reader(log, posing_as)))
        pane = self.new_window("-P", "-F", "#{pane_id}", command)
        wait_until(log.exists, "the pane's reader")
        return Terminal(None, pane, log)
