"""The state of one spoken message or question, and of the clips that answer it."""

import threading

from yazses.changes import Changes
from yazses.dictation.clip import Clip
from yazses.dictation.states import Outcome


class Conversation:
    """The coordinator writes to it, and the asker reads it. An answer's clip goes nowhere else."""

    def __init__(self) -> None:
        self.changes = Changes()
        self.stop_speaking = threading.Event()
        self.clips: list[Clip] = []
        """Pressing the hotkey starts the answer again, so there may be two clips."""
        self.outcome: Outcome | None = None
        self.question = ""
        """This is for the overlay, and is set once the question has begun to sound."""

    def hear(self, clip: Clip) -> None:
        self.clips.append(clip)
        self.changes.announce()

    def conclude(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.stop_speaking.set()
        self.changes.announce()
