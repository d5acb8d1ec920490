"""When each token was said, from where the decoder looked as it chose the token."""

import numpy as np

from yazses.audio.samples import RATE
from yazses.recognition.onnx.graph import Tensor
from yazses.recognition.whisper.window import SAMPLES_PER_POSITION

SMOOTHED_POSITIONS = 7


def boundaries(attention: Tensor, samples: int) -> list[float]:
    """Return the start, in seconds, of each token in `attention`: [head, token, position]."""
    weights = attention[:, :, : max(1, samples // SAMPLES_PER_POSITION)]
    weights = weights / (weights.sum(axis=2, keepdims=True) + 1e-12)
    weights = (weights - weights.mean(axis=1, keepdims=True)) / (
        weights.std(axis=1, keepdims=True) + 1e-12
    )
    margin = SMOOTHED_POSITIONS // 2
    padded = np.pad(weights.mean(axis=0), ((0, 0), (margin, margin)), "edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, SMOOTHED_POSITIONS, axis=1)
    starts = _best_path(np.median(windows, axis=2))
    return [start * SAMPLES_PER_POSITION / RATE for start in starts]


def _best_path(scores: Tensor) -> list[int]:
    """Divide the columns among the rows, in order, for the highest sum. Return each row's start."""
    sums = np.pad(scores.cumsum(axis=1), ((0, 0), (1, 0)))
    best, gains = sums[0], []
    for row in sums[1:]:
        gains.append(best - row)  # This is the gain if the row starts at each column.
        best = row + np.maximum.accumulate(gains[-1])
    starts = [scores.shape[1]]
    for gain in reversed(gains):
        starts.append(int(gain[: starts[-1] + 1].argmax()))
    return [0, *starts[:0:-1]]
