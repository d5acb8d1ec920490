"""One use of the voice, and of the microphone for its answer."""

import threading

from yazses.changes import Changes
from yazses.core.microphone.terms import Outcome
from yazses.daemon.clip import Clip


class Turn:
    """The coordinator writes to it, and the asker reads it. An answer's clip goes nowhere else."""

    def __init__(self) -> None:
        self.changes = Changes()
        self.hush = threading.Event()
        self.clips: list[Clip] = []
        """A press starts the answer afresh, so there may be two."""
        self.outcome: Outcome | None = None

    def hear(self, clip: Clip) -> None:
        self.clips.append(clip)
        self.changes.announce()

    def conclude(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.hush.set()
        self.changes.announce()
