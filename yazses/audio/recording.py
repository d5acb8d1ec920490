"""Audio that is cut into phrases as it arrives, from a microphone or from a file."""

import numpy as np
from msgspec import Struct

from yazses.audio.phrasing import Phrase, Phraser
from yazses.audio.samples import FRAME, RATE, Samples
from yazses.audio.vad import VoiceDetector
from yazses.changes import Changes


class Speech(Struct, frozen=True):
    """A phrase with its sound, in which long pauses are shortened."""

    samples: Samples
    phrase: Phrase = Phrase(0, 0, ())

    @property
    def voice(self) -> tuple[float, ...]:
        """The probability of speech in each frame of `samples`, if it is known."""
        return tuple(self.phrase.scores[frame] for frame in self.phrase.heard())


class Recording(Phraser):
    """It keeps the sound only of those phrases that have not been taken from `closed`."""

    def __init__(self, *, live: bool = False, detector: VoiceDetector | None = None) -> None:
        super().__init__()
        self.live = live
        """Whether more sound is on its way from a microphone."""
        self.released = not live
        """Whether someone is waiting for the text. A clip goes on a moment past its release."""
        self.discarded = False
        self.samples = 0
        self.changes = Changes()
        self._detector = detector or VoiceDetector()
        self._buffer = bytearray()
        self._first_frame = 0

    @property
    def seconds(self) -> float:
        return self.samples / RATE

    def add(self, audio: Samples) -> None:
        needed = self.closed[0].start if self.closed else self.start
        del self._buffer[: (needed - self._first_frame) * FRAME * audio.itemsize]
        self._first_frame = needed
        self._buffer += audio.tobytes()
        self.samples += len(audio)
        for score in self._detector.score(audio):
            self.hear(score)
        self.changes.announce()

    def end(self) -> None:
        self.live = False
        self.cut()
        self.changes.announce()

    def speech(self, phrase: Phrase) -> Speech:
        size = FRAME * np.float32().itemsize
        start, end = ((frame - self._first_frame) * size for frame in (phrase.start, phrase.end))
        whole = np.frombuffer(self._buffer[start:end], np.float32)
        return Speech(whole.reshape(-1, FRAME)[phrase.heard()].ravel(), phrase)
