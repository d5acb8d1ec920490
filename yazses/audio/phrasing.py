"""Cut a stream of voice scores into phrases that can each be decoded alone.

Every cut costs some accuracy, and may put a full stop where the speaker only paused to think. So a
short phrase is cut only at a very long pause, and a long one at any gap. A frame is 32 ms.
"""

from collections import deque
from itertools import groupby

from msgspec import Struct

FRAME_S = 0.032


def frames(seconds: float) -> int:
    return round(seconds / FRAME_S)


VOICED = 0.3
"""Silero's usual 0.5 would cut off soft endings. `may_be_speech` is stricter than this."""
CLEAR = 0.9

LEAD = frames(0.4)
TRAIL = frames(0.064)

PAUSE_THAT_CUTS = (
    (frames(22), frames(0.1)),
    (frames(17), frames(0.3)),
    (frames(11), frames(0.7)),
    (0, frames(8)),
)
"""Each pair is a phrase's length and the pause that cuts a phrase at least that long."""
LONG_PAUSE = frames(1.2)
KEPT_OF_A_PAUSE = frames(0.3)
"""This much stays at each end of a long pause, which an engine would take for the end."""


class Phrase(Struct, frozen=True):
    start: int
    end: int
    scores: tuple[float, ...]
    """The chance of speech in each frame from `start` to `end`."""

    @property
    def may_be_speech(self) -> bool:
        """Whether the phrase is worth decoding. The engine may still find no speech in it."""
        return sum(score >= 0.5 for score in self.scores) >= 3

    @property
    def is_clearly_speech(self) -> bool:
        """Whether the detector is sure of a third of a second of voice, as it is of no sneeze."""
        return sum(score >= CLEAR for score in self.scores) >= 10

    def heard(self) -> list[int]:
        """The frames that the engine gets, counted from `start`. Long pauses are shortened."""
        kept = []
        for voiced, group in groupby(range(len(self.scores)), lambda at: self.scores[at] >= VOICED):
            run = list(group)
            is_long = not voiced and len(run) > LONG_PAUSE
            kept += run[:KEPT_OF_A_PAUSE] + run[-KEPT_OF_A_PAUSE:] if is_long else run
        return kept


class Phraser:
    def __init__(self) -> None:
        self.closed: deque[Phrase] = deque()
        """Phrases that will not change. The phrase loop takes them off."""
        self.quiet = 0
        """Frames since the last voiced one."""
        self.start = 0
        """Where the open phrase starts. No later phrase needs earlier audio."""
        self.longest = frames(26)
        """A phrase with no pause is cut at this length. The phrase loop sets the engine's own."""
        self._scores: list[float] = []

    @property
    def open(self) -> Phrase | None:
        """The speech since the last cut. It stays the same while the speaker is quiet."""
        length = len(self._scores) - self.quiet
        return self._phrase(length + min(self.quiet, TRAIL)) if length > 0 else None

    @property
    def quiet_after_speech(self) -> int:
        return self.quiet if self.quiet < self.start + len(self._scores) else 0

    def hear(self, score: float) -> None:
        self._scores.append(score)
        self.quiet = 0 if score >= VOICED else self.quiet + 1
        length = len(self._scores) - self.quiet
        if length <= 0:
            self._drop(max(0, len(self._scores) - LEAD))
        elif self.quiet >= next(pause for age, pause in PAUSE_THAT_CUTS if length >= age):
            self.cut()
        elif length >= self.longest:
            lull = min(range(length - frames(4), length), key=self._scores.__getitem__)
            self._close(self._phrase(lull))

    def cut(self) -> None:
        """Close the open phrase, as at the end of the audio."""
        if phrase := self.open:
            self._close(phrase)

    def _phrase(self, length: int) -> Phrase:
        return Phrase(self.start, self.start + length, tuple(self._scores[:length]))

    def _close(self, phrase: Phrase) -> None:
        self.closed.append(phrase)
        self._drop(len(phrase.scores))

    def _drop(self, count: int) -> None:
        del self._scores[:count]
        self.start += count
