"""One recording, from the press to its words."""

import anyio

from yazses.changes import Changes
from yazses.core.microphone.terms import Fate, Purpose
from yazses.speech.audio import RATE, Audio
from yazses.speech.stream import PhraseStream

LEVEL_DECAY = 0.8


class Clip:
    def __init__(self, number: int, purpose: Purpose) -> None:
        self.number = number
        self.purpose = purpose
        self.stream = PhraseStream()
        self.changes = Changes()
        self.fate: Fate | None = None
        """Set at the release. Recording goes on a moment longer, until the clip has `ended`."""
        self.released_at = 0.0
        self.ended = False
        self.all_zero = True
        self.level = 0.0
        self.words_so_far = ""
        self.closed_words = ""
        """Those of the closed phrases. From the release on, only their last mark may change."""

    @property
    def seconds(self) -> float:
        return self.stream.samples / RATE

    def add(self, audio: Audio) -> None:
        self.level = max(float(abs(audio).max(initial=0)), self.level * LEVEL_DECAY)
        self.all_zero = self.all_zero and not self.level
        self.stream.add(audio)
        self.changes.announce()

    def release(self, fate: Fate) -> None:
        self.fate, self.released_at = fate, anyio.current_time()
        self.changes.announce()

    def end(self) -> None:
        self.ended = True
        self.stream.cut()
        self.changes.announce()
