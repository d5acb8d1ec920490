"""The one audio format that recognition sees: mono float32 at 16 kHz."""

import av
import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

RATE = 16_000
FRAME = 512
"""Each frame of this many samples, or 32 ms, gets one voice score."""


def lull(audio: Samples, start: int, end: int) -> int:
    """Return the quietest moment between `start` and `end`, on the edge of a frame."""
    levels = np.abs(audio[: len(audio) // FRAME * FRAME]).reshape(-1, FRAME).mean(axis=1)
    smoothed = np.convolve(levels, np.hanning(13), "same")
    first = start // FRAME
    return (first + int(smoothed[first : end // FRAME + 1].argmin())) * FRAME


class Resampler:
    """Converts one stream of blocks, each [channel, sample], at any rate."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._resampler = av.AudioResampler("flt", "mono", RATE)

    def convert(self, block: Samples) -> Samples:
        # Take a plain mean, as FFmpeg's own mix drops channels that it takes for a subwoofer's.
        mono: Samples = np.nan_to_num(block.mean(axis=0, dtype=np.float32), posinf=0, neginf=0)
        if self._rate == RATE:
            return mono
        frame = av.AudioFrame.from_ndarray(mono[None], format="flt", layout="mono")
        frame.sample_rate = self._rate
        parts = [part.to_ndarray()[0] for part in self._resampler.resample(frame)]
        return np.concatenate([mono[:0], *parts], dtype=np.float32)
