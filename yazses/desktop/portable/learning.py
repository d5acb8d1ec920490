"""Watch every key and button for a while, through the system's hook."""

import contextlib
import queue
import threading
import time

from yazses import system
from yazses.desktop.learning import Moves, names_by_code
from yazses.desktop.portable.hooking import CLICK
from yazses.faults import YazsesError


class _Recorder:
    def __init__(self) -> None:
        self.seen: queue.SimpleQueue[tuple[str, bool] | YazsesError] = queue.SimpleQueue()
        self.is_wanted = True
        self._names = names_by_code(system.hook.codes)

    def run(self) -> None:
        try:
            system.hook.run(self)
        except YazsesError as error:
            self.seen.put(error)

    def ready(self) -> None:
        self.seen.put(("", False))

    def move(self, code: int, is_down: bool) -> bool:
        name = self._names.get(code, f"code_{code}")
        if code != CLICK and self.is_wanted:
            self.seen.put((name, is_down))
        return self.is_wanted and name == "caps_lock"

    def holds(self, code: int) -> bool:
        return self.is_wanted

    def lose_sight(self) -> None:
        pass


def moves(backends: list[str], patience_s: float) -> Moves:
    """They end after `patience_s`. The hook stays, and does nothing, until the command ends."""
    recorder, deadline = _Recorder(), time.monotonic() + patience_s
    threading.Thread(target=recorder.run, daemon=True).start()
    try:
        with contextlib.suppress(queue.Empty):
            while True:
                move = recorder.seen.get(timeout=max(0, deadline - time.monotonic()))
                if isinstance(move, YazsesError):
                    raise move
                yield move
    finally:
        recorder.is_wanted = False
