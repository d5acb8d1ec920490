"""Who speaks when within ten seconds, by pyannote's segmentation model."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from yazses.audio.samples import RATE, Samples
from yazses.faults import Fault, YazsesError
from yazses.models import library
from yazses.models.catalogue import SEGMENTATION

WINDOW = 160_000
HOP = 270
SPAN = 991
"""A frame covers this many samples, and the next frame starts `HOP` samples later."""
FRAMES = (WINDOW - SPAN) // HOP + 1
FRAME_S = HOP / RATE
LEAD_S = (SPAN - HOP) / 2 / RATE

_CLASSES = np.array(
    [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], bool
)
"""The model picks among nobody, one of three speakers, and two of them at once."""


def open_model(file: Path, name: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    try:
        return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise YazsesError(Fault.MODEL_DAMAGED, f"{name} does not load.") from error


class Segmenter:
    def __init__(self) -> None:
        self._session = open_model(library.download(SEGMENTATION) / "model.onnx", SEGMENTATION)

    def activity(self, window: Samples) -> NDArray[np.bool_]:
        """Return who speaks, as [speaker, frame]. The speakers' order differs between windows."""
        (scores,) = self._session.run(None, {"input_values": window[None, None]})
        active: NDArray[np.bool_] = _CLASSES[scores[0].argmax(axis=1)].T
        return active
