"""Type into a tmux pane. That needs no display, and reaches whatever the pane runs, even ssh."""

import time
from collections.abc import Sequence

from yazses.actions import Stroke, Target
from yazses.config.schema import Injection
from yazses.desktop.keyboard import Obstacle, Sent
from yazses.desktop.linux.tmux.server import PANE, Pane, Server
from yazses.faults import Fault, YazsesError

CHECK_EVERY_S = 15
"""A check starts a process, which an idle daemon should seldom do."""


class TmuxKeyboard:
    sees_focus = True
    sees_keys = False

    def __init__(self, settings: Injection) -> None:
        self._server = Server.at(settings.tmux_socket)
        self._chosen = ["-t", settings.tmux_pane] if settings.tmux_pane else []
        self._checked_at = 0.0
        self.focus()

    def focus(self) -> Target:
        return self._look()[0]

    def behind(self, target: Target) -> Pane:
        return self._look()[1]

    def send(self, strokes: Sequence[Stroke], target: Target) -> Sent:
        now, pane = self._look()
        if now.window != target.window:
            return Sent(0, Obstacle.FOCUS_MOVED)
        pane.send(strokes)
        return Sent(len(strokes))

    def can_paste(self) -> bool:
        return True

    def paste(self, text: str, target: Target) -> Sent:
        now, pane = self._look()
        if now.window != target.window:
            return Sent(0, Obstacle.FOCUS_MOVED)
        pane.paste(text)
        return Sent(len(text))

    def maintain(self) -> None:
        if time.monotonic() - self._checked_at > CHECK_EVERY_S:
            self.focus()

    def close(self) -> None:
        pass

    def _look(self) -> tuple[Target, Pane]:
        """The chosen pane; with none chosen, the active pane of the session used last."""
        # `display-message` settles for another pane if ours is gone. `send-keys` fails instead.
        facts = f"#{{pid}} #{{pane_dead}}#{{pane_input_off}}#{{pane_synchronized}} {PANE}"
        nothing = "send-keys", *self._chosen, "-l", ""
        answer = self._server.run(*nothing, ";", "display-message", *self._chosen, "-p", facts)
        server, flags, *about = answer.split()
        if flags != "000":
            raise YazsesError(Fault.NO_TMUX_PANE, "The pane is dead, disabled or synchronized.")
        self._checked_at, pane = time.monotonic(), self._server.pane(*about)
        return Target(f"{server} {pane.id}", "tmux"), pane
