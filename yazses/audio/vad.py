"""Voice detection on a stream, with the Silero model that faster-whisper bundles."""

import numpy as np
from faster_whisper.vad import get_vad_model

from yazses.audio.samples import FRAME, Samples

CONTEXT = 64
"""Silero sees this many samples of the frame before."""


class VoiceDetector:
    """Scores one stream. The library's own wrapper forgets its state between calls."""

    def __init__(self) -> None:
        self._session = get_vad_model().session
        self._state = {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}
        self._unscored: Samples = np.zeros(CONTEXT, np.float32)

    def score(self, audio: Samples) -> list[float]:
        """The chance of speech in each frame that `audio` completes."""
        samples = np.concatenate([self._unscored, audio])
        frames = (len(samples) - CONTEXT) // FRAME
        self._unscored = samples[frames * FRAME :]
        if not frames:
            return []
        windows = np.lib.stride_tricks.sliding_window_view(samples, CONTEXT + FRAME)[::FRAME]
        chances, self._state["h"], self._state["c"] = self._session.run(
            None, {"input": np.ascontiguousarray(windows), **self._state}
        )
        return [float(chance) for chance in chances.ravel()]
