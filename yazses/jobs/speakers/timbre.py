"""What a voice sounds like: its mean cepstrum, in units of how much one voice varies."""

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from numpy.typing import NDArray

from yazses.audio.samples import RATE, Samples
from yazses.jobs.speakers.segmentation import HOP, SPAN

Floats = NDArray[np.float64]

SIZE = 24
BANDS = 80
FFT = 1024
SYLLABLE_FRAMES = 18
SHRINKAGE = 2.0
"""Keeps a direction in which this recording happens to vary little from counting too much."""

_TAPER = np.pad(np.hanning(641), (SPAN - 641) // 2)
_MEL = FeatureExtractor.get_mel_filters(RATE, FFT, BANDS).T
_COSINES = np.cos(np.pi / BANDS * np.outer(np.arange(BANDS) + 0.5, np.arange(1, SIZE + 1)))


def cepstra(window: Samples) -> Floats:
    """Return a cepstrum for each frame of the segmentation, with loudness left out."""
    frames = np.lib.stride_tricks.sliding_window_view(window, SPAN)[::HOP]
    power = np.abs(np.fft.rfft(frames * _TAPER, FFT)) ** 2 @ _MEL
    found: Floats = np.log(power + 1e-7 * power.sum(axis=1, keepdims=True) + 1e-12) @ _COSINES
    return found


class Spread:
    """How one speaker's cepstra move from syllable to syllable, learnt from this recording."""

    def __init__(self) -> None:
        self._scatter, self._syllables = np.eye(SIZE), 1

    def learn(self, one_speaker: Floats) -> None:
        if (count := len(one_speaker) // SYLLABLE_FRAMES) > 1:
            syllables = one_speaker[: count * SYLLABLE_FRAMES].reshape(count, -1, SIZE).mean(axis=1)
            self._scatter += (count - 1) * np.cov(syllables.T)
            self._syllables += count - 1

    def whitening(self) -> Floats:
        """Return a matrix that puts the average syllable at distance 1 from its speaker's mean."""
        covariance = self._scatter / self._syllables
        scale = np.sqrt(covariance.diagonal())
        variances, axes = np.linalg.eigh(covariance / np.outer(scale, scale))
        kept = variances + SHRINKAGE
        matrix: Floats = axes / scale[:, None] / np.sqrt(kept * (variances / kept).sum())
        return matrix
