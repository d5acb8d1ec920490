"""An encoder window that fits the audio.

Whisper was trained on 30 s windows, padded with silence. Cut the padding off and the decoder
misses the end of the speech, and repeats itself. But padding frames differ only by position, so a
few can stand for all: each gets an attention bias of log(n) for the n frames that it replaces.
"""

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from msgspec import Struct

from yazses.audio.samples import Samples
from yazses.recognition.onnx.graph import Tensor

POSITIONS = 1500
SAMPLES_PER_POSITION = 320
REAL_PADDING = 15
FEWEST_STAND_INS = 48
FEWEST_POSITIONS = 176
CONVOLUTION_MARGIN = 4
GOLDEN_RATIO = (1 + 5**0.5) / 2


class Window(Struct, frozen=True):
    inputs: dict[str, Tensor]
    real: int
    """This many positions have audio."""
    kept: int
    """This many positions at the start were encoded before, and are left out of `inputs`."""
    weights: Tensor
    """The log of how many frames each position stands for."""
    floor: float
    """This is the spectrum's lowest value, which Whisper sets 80 dB under the loudest moment."""


def window(
    audio: Samples, features: FeatureExtractor, *, fitted: bool, kept: int = 0, floor: float = -9
) -> Window:
    """Without `fitted`, this is Whisper's full window. `floor` is that of the kept positions."""
    real = min(POSITIONS, len(audio) // SAMPLES_PER_POSITION + REAL_PADDING)
    padding = POSITIONS - real
    count = min(padding, max(FEWEST_STAND_INS, FEWEST_POSITIONS - real)) if fitted else padding
    share = max(padding, 1) / max(count, 1)
    # Even spacing can fall in step with a position encoding, and turn a sentence into silence.
    shares = np.arange(count) + np.arange(count) * GOLDEN_RATIO % 1
    positions = np.concatenate([np.arange(real), real + shares * share]).astype(np.int64)
    bias = np.zeros(len(positions), np.float32)
    bias[real:] = np.log(share)
    self_bias = np.tile(bias, (len(bias) - kept, 1))
    np.fill_diagonal(self_bias[:, kept:], 0)  # To itself, a stand-in is just one frame.

    samples = (real + CONVOLUTION_MARGIN) * SAMPLES_PER_POSITION
    skipped, new = max(0, kept - CONVOLUTION_MARGIN), positions[kept:]
    padded = np.pad(audio[:samples], (0, max(0, samples - len(audio))))
    mel = np.maximum(features(padded[skipped * SAMPLES_PER_POSITION :], padding=0), floor)
    rows = np.minimum(new, real + 1) - skipped  # That row is pure padding, and clear of the edge.
    inputs = {"mel": mel[None], "rows": rows, "positions": new, "bias": self_bias}
    return Window(inputs, real, kept, bias, float(mel.min()))
