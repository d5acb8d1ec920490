"""Run Parakeet's graphs, and keep what the encoder needs to go on from the middle of a phrase."""

from pathlib import Path

import numpy as np

from yazses.audio.samples import RATE, Samples
from yazses.recognition.engine import Cancel
from yazses.recognition.onnx.graph import Tensor
from yazses.recognition.onnx.runtime import Runnable
from yazses.recognition.parakeet import graphs
from yazses.recognition.parakeet.graphs import CONV_REACH, STATE
from yazses.recognition.parakeet.spectrogram import HOP, spectrogram
from yazses.recognition.parakeet.weights import HEAD_SIZE, HEADS, LAYERS, REACH, WIDTH, Weights

ROWS_PER_FRAME = 8
SAMPLES_PER_FRAME = ROWS_PER_FRAME * HOP
FRAME_S = SAMPLES_PER_FRAME / RATE
JOINT_WIDTH = 640
_PADDING = np.zeros((CONV_REACH, WIDTH), np.float32)

Prediction = list[Tensor]
"""The predictor's output, followed by its state."""


class Network:
    def __init__(self, folder: Path, threads: int) -> None:
        weights = Weights(folder)
        folder = weights.file.parent
        self.encoder = Runnable(graphs.encoder_graph(weights), threads, folder)
        # These two run for a fraction of a millisecond, which is too short to share out.
        self._predictor = Runnable(graphs.predictor_graph(weights), 1, folder)
        self._joint = Runnable(graphs.joint_graph(weights), 1, folder)
        self._embedding = weights.floats("embedding").astype(np.float16)

    def predict(self, token: int, before: Prediction | None, cancel: Cancel) -> Prediction:
        state = before[1:] if before else [np.zeros((1, JOINT_WIDTH), np.float32)] * len(STATE)
        inputs = dict(zip(STATE, state, strict=True))
        inputs["embedded"] = self._embedding[[token]].astype(np.float32)
        return self._predictor.run(inputs, ["predicted", *(f"new_{n}" for n in STATE)], cancel)

    def score(
        self, encoded: Tensor, prediction: Prediction, mask: Tensor, cancel: Cancel
    ) -> list[Tensor]:
        """Return the log probabilities of the next token and of its duration, for each frame."""
        inputs = {"encoded": encoded, "predicted": prediction[0], "mask": mask}
        return self._joint.run(inputs, ["tokens", "durations"], cancel)


class Encoder:
    """It keeps each layer's work on one sound, and can then encode only a longer sound's end."""

    def __init__(self, network: Network) -> None:
        self._graph = network.encoder
        shapes = {"keys": (HEADS, HEAD_SIZE), "values": (HEADS, HEAD_SIZE), "gated": (WIDTH,)}
        self._cache = {
            f"{name}_{layer}": np.zeros((0, *shape), np.float32)
            for layer in range(LAYERS)
            for name, shape in shapes.items()
        }
        self._latest: list[Tensor] = []

    def encode(self, samples: Samples, kept: int, cancel: Cancel, *, remember: bool) -> Tensor:
        """Return all but the first `kept` frames, for which the cache stands in."""
        mel = spectrogram(samples)
        new = np.arange(kept, -(-len(mel) // ROWS_PER_FRAME))
        skipped = max(0, kept - 1)  # Subsampling looks back by less than a frame.
        distances = new[:, None] - np.arange(new[-1] + 1) + REACH
        inputs = {
            "mel": mel[None, None, skipped * ROWS_PER_FRAME :],
            "frames": new - skipped,
            "nearest": np.array([distances.min()]),
            "farthest": np.array([distances.max() + 1]),
            "distances": np.tile(distances - distances.min(), (HEADS, 1, 1)),
            "neighbours": np.arange(len(new))[:, None] + np.arange(2 * CONV_REACH + 1),
        }
        for name, rows in self._cache.items():
            if not name.startswith("gated"):
                inputs[name] = rows[:kept]
            else:
                inputs[name] = rows[kept - CONV_REACH : kept] if kept else _PADDING
        wanted = [f"new_{name}" for name in self._cache] if remember else []
        encoded, *self._latest = self._graph.run(inputs, ["encoded", *wanted], cancel)
        return encoded

    def commit(self) -> None:
        """Make the last sound that was remembered the cache. A cancelled decode never gets here."""
        self._cache, self._latest = dict(zip(self._cache, self._latest, strict=True)), []
