"""The log-mel spectrogram that Parakeet was trained on, with a row for every 10 ms."""

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor

from yazses.audio.samples import RATE, Samples
from yazses.recognition.onnx.graph import Tensor

HOP, SIZE, BANDS = 160, 512, 128
_FILTERS = FeatureExtractor.get_mel_filters(RATE, SIZE, BANDS).T.astype(np.float32)
_WINDOW = np.pad(np.hanning(400), (SIZE - 400) // 2).astype(np.float32)


def spectrogram(samples: Samples) -> Tensor:
    """Each band is normalised over the whole phrase."""
    emphasised = np.append(samples[:1], samples[1:] - 0.97 * samples[:-1])
    rows = np.lib.stride_tricks.sliding_window_view(np.pad(emphasised, SIZE // 2), SIZE)[::HOP][:-1]
    mel = np.log(np.abs(np.fft.rfft(rows * _WINDOW)) ** 2 @ _FILTERS + 2.0**-24)
    return np.asarray((mel - mel.mean(axis=0)) / (mel.std(axis=0, ddof=1) + 1e-5), np.float32)
