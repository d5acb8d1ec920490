"""What to read across the cut between two phrases. `core/seams.py` says why."""

from typing import Self

import numpy as np
from msgspec import Struct

from yazses.speech.audio import RATE, Audio, lull
from yazses.speech.recognizer import Hint, Interrupt, Recognizer

BEFORE = 4 * RATE
AFTER = 2 * RATE


class Seam(Struct, frozen=True):
    """The end of a phrase, waiting for the start of the next."""

    audio: Audio
    hint: Hint

    @classmethod
    def after(cls, audio: Audio, words: str, language: str) -> Self:
        latest = len(audio) - BEFORE
        start = lull(audio, latest - RATE, latest) if latest > RATE else 0
        draft = words[len(words) * start // len(audio) :]
        return cls(audio[start:], Hint(draft=draft, language=language, last=True))

    def read(self, recognizer: Recognizer, following: Audio, interrupt: Interrupt) -> str:
        across = np.concatenate([self.audio, following[:AFTER]])
        return recognizer.read(across, self.hint, interrupt).text
