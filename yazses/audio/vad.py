"""Voice detection on a stream, with the Silero model that faster-whisper bundles."""

import numpy as np
from faster_whisper.vad import get_vad_model

from yazses.audio.phrasing import VOICED, frames
from yazses.audio.samples import FRAME, Samples

CONTEXT = 64
"""Silero sees this many samples of the frame before."""
PAUSE, STEP = frames(0.5), frames(0.25)


class VoiceDetector:
    """Scores one stream. The library's own wrapper forgets its state between calls."""

    def __init__(self) -> None:
        self._session = get_vad_model().session
        self._state = _fresh_state()
        self._unscored: Samples = np.zeros(CONTEXT, np.float32)

    def score(self, audio: Samples) -> list[float]:
        """The chance of speech in each frame that `audio` completes."""
        samples = np.concatenate([self._unscored, audio])
        count = (len(samples) - CONTEXT) // FRAME
        self._unscored = samples[count * FRAME :]
        if not count:
            return []
        windows = np.lib.stride_tricks.sliding_window_view(samples, CONTEXT + FRAME)[::FRAME]
        chances, self._state["h"], self._state["c"] = self._session.run(
            None, {"input": np.ascontiguousarray(windows), **self._state}
        )
        return [float(chance) for chance in chances.ravel()]


class ForgetfulDetector(VoiceDetector):
    """Starts afresh in every pause, and so hears each utterance as if it began the recording.

    Silero's memory of a pause, or of another voice, makes it deaf to a word that stands alone.
    """

    def __init__(self) -> None:
        super().__init__()
        self._quiet = 0

    def score(self, audio: Samples) -> list[float]:
        chances: list[float] = []
        for start in range(0, len(audio), STEP * FRAME):
            if self._quiet >= PAUSE:
                self._state = _fresh_state()
            for chance in super().score(audio[start : start + STEP * FRAME]):
                self._quiet = 0 if chance >= VOICED else self._quiet + 1
                chances.append(chance)
        return chances


def _fresh_state() -> dict[str, Samples]:
    return {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}
