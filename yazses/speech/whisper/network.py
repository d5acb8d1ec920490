"""Run Whisper's two graphs on ONNX Runtime, which can be stopped between any two operations."""

import os
from collections.abc import Sequence

import numpy as np
import onnxruntime

from yazses.speech.recognizer import Interrupt, Interrupted
from yazses.speech.whisper.graphs import HEAD_SIZE, decoder_graph, encoder_graph
from yazses.speech.whisper.weights import Tensor, Weights

MAX_THREADS = 4
"""A step of the decoder is bound by memory, and gains nothing from more."""


class Network:
    def __init__(self, weights: Weights, alignment_heads: list[tuple[int, int]]) -> None:
        self.weights = weights
        self.alignment_heads = alignment_heads
        self.encoder = _session(encoder_graph(weights))
        self.decoder = _session(decoder_graph(weights))
        weights.release_pages()


class Decoding:
    """One window, encoded, and the decoder's cache over it."""

    def __init__(self, network: Network, window: dict[str, Tensor], interrupt: Interrupt) -> None:
        self._network = network
        self._interrupt = interrupt
        self._options = options = onnxruntime.RunOptions()
        options.log_severity_level = 4  # An interrupt is no error.
        interrupt.on_set = lambda: setattr(options, "terminate", True)

        names = [output.name for output in network.encoder.get_outputs()]
        self._audio = dict(zip(names, self._run(network.encoder, names, window), strict=True))
        self._audio["bias"] = window["bias"][0]  # How a real frame weighs the others.

        heads = network.weights.integer("encoder/num_heads")
        self.length = 0
        self._cache: dict[str, Tensor] = {}
        for layer in range(len(names) // 2):
            self._cache[f"keys_{layer}"] = np.zeros((heads, HEAD_SIZE, 0), np.float32)
            self._cache[f"values_{layer}"] = np.zeros((heads, 0, HEAD_SIZE), np.float32)

    def feed(self, tokens: list[int], wanted: Sequence[int]) -> Tensor:
        """Append `tokens`; return the logits that follow those at the `wanted` indexes."""
        return self._step(tokens, wanted, ["logits"])[0]

    def attention(self, tokens: list[int]) -> Tensor:
        """Where the alignment heads look as `tokens` are read afresh: [head, token, position]."""
        self.forget(self.length)
        names = [f"attention_{layer}" for layer in range(len(self._cache) // 2)]
        layers = self._step(tokens, [0], names)
        return np.stack([layers[layer][head] for layer, head in self._network.alignment_heads])

    def forget(self, count: int) -> None:
        """Take back the last `count` tokens."""
        self.length = kept = self.length - count
        self._cache = {
            name: tensor[:, :, :kept] if name.startswith("keys") else tensor[:, :kept]
            for name, tensor in self._cache.items()
        }

    def _step(self, tokens: list[int], wanted: Sequence[int], outputs: list[str]) -> list[Tensor]:
        start, end = self.length, self.length + len(tokens)
        weights = self._network.weights
        embedded = weights.floats("decoder/embeddings/weight", tokens)
        embedded += weights.floats("decoder/position_encodings/encodings", slice(start, end))
        inputs = {
            "embedded": embedded,
            "mask": np.triu(np.full((len(tokens), end), -np.inf, np.float32), start + 1),
            "wanted": np.array(wanted, np.int64),
        }
        names = [*(f"new_{name}" for name in self._cache), *outputs]
        results = self._run(self._network.decoder, names, inputs | self._audio | self._cache)
        self._cache, self.length = dict(zip(self._cache, results, strict=False)), end
        return results[len(self._cache) :]

    def _run(
        self, session: onnxruntime.InferenceSession, outputs: list[str], given: dict[str, Tensor]
    ) -> list[Tensor]:
        self._options.terminate |= self._interrupt.is_set
        try:
            return list(session.run(outputs, given, self._options))
        except Exception:  # ONNX Runtime's errors share no narrower base.
            if self._interrupt.is_set:
                raise Interrupted from None
            raise


def _session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(MAX_THREADS, len(os.sched_getaffinity(0)))
    options.log_severity_level = 3
    options.enable_cpu_mem_arena = False  # It would keep the largest window's memory for ever.
    options.enable_mem_pattern = False
    # Without VNNI, x86 products of signed bytes overflow; this switches to unsigned ones there.
    options.add_session_config_entry("session.x64quantprecision", "1")
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    session.disable_fallback()
    session._model_bytes = None  # Kept only for that fall-back, and as large as the weights.
    return session
