"""What a voice sounds like to CAM++, a model that is trained to tell people apart."""

import logging
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from yazses.audio.samples import RATE, Samples
from yazses.faults import YazsesError
from yazses.jobs.speakers.segmentation import open_model
from yazses.models import library
from yazses.models.catalogue import CATALOGUE, EMBEDDING

log = logging.getLogger(__name__)

Vector = NDArray[np.float32]

SIZE = 192
HOP, SPAN, FFT, BANDS = 160, 400, 512, 80
ROWS = 200
"""The model pools its input in parts of this many rows, or 2 s, so it is given exactly one."""


def model_file() -> Path | None:
    """Return the model, which is fetched on first use, or None if it cannot be had."""
    [name] = CATALOGUE[EMBEDDING].digests
    try:
        return library.download(EMBEDDING) / name
    except (YazsesError, OSError) as error:
        log.info("voices are compared by timbre: %s", error)
        return None


class Embedder:
    def __init__(self, file: Path) -> None:
        self._session = open_model(file, EMBEDDING)
        self._input = self._session.get_inputs()[0].name

    def embed(self, rows: Samples) -> Vector:
        """Return a unit vector for some rows of a `filterbank`. Too few are repeated."""
        fitted = np.resize(rows, (ROWS, BANDS))
        [[vector]] = self._session.run(None, {self._input: (fitted - fitted.mean(axis=0))[None]})
        return np.asarray(vector / (np.linalg.norm(vector) + 1e-9), np.float32)


def filterbank(samples: Samples) -> Samples:
    """Return Kaldi's log-mel energies, on which the model was trained: a row for every 10 ms."""
    rows = np.lib.stride_tricks.sliding_window_view(samples, SPAN)[::HOP]
    rows = rows - rows.mean(axis=1, keepdims=True)
    emphasised = rows - 0.97 * np.concatenate([rows[:, :1], rows[:, :-1]], axis=1)
    power = np.abs(np.fft.rfft(emphasised * _TAPER, FFT)) ** 2
    return np.asarray(np.log(np.maximum(power @ _FILTERS, np.finfo(np.float32).eps)), np.float32)


def _triangles() -> Samples:
    mels = np.log1p(np.fft.rfftfreq(FFT, 1 / RATE) / 700)
    edges, width = np.linspace(np.log1p(20 / 700), mels[-1], BANDS + 2, retstep=True)
    return np.asarray(np.maximum(0, 1 - np.abs(mels[:, None] - edges[1:-1]) / width), np.float32)


_TAPER = (np.hanning(SPAN) ** 0.85).astype(np.float32)
_FILTERS = _triangles()
