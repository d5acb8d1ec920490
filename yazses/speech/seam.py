"""What to read across the cut between two phrases. `core/seams.py` says why."""

from typing import Self

import numpy as np
from msgspec import Struct

from yazses.speech.audio import RATE, Audio, lull
from yazses.speech.recognizer import Hint, Interrupt, Recognizer

BEFORE = 4 * RATE
AFTER = 2 * RATE
PUNCTUATED = {"en": "Okay, so here it is. First,"}
"""A prompt. Whisper often writes no marks at all in a reading that starts in mid-sentence."""


class Seam(Struct, frozen=True):
    """The end of a phrase, waiting for the start of the next."""

    audio: Audio
    hint: Hint

    @classmethod
    def after(cls, audio: Audio, words: str, language: str) -> Self:
        latest = len(audio) - BEFORE
        start = lull(audio, latest - RATE, latest) if latest > RATE else 0
        draft = words[len(words) * start // len(audio) :]
        hint = Hint(PUNCTUATED.get(language, ""), draft, language=language, last=True)
        return cls(audio[start:], hint)

    def read(self, recognizer: Recognizer, following: Audio, interrupt: Interrupt) -> str:
        across = np.concatenate([self.audio, following[:AFTER]])
        return recognizer.read(across, self.hint, interrupt).text
