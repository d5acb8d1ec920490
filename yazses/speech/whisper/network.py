"""Run Whisper's two graphs on ONNX Runtime, which can be stopped between any two operations."""

from collections.abc import Sequence

import numpy as np
import onnxruntime

from yazses.speech.recognizer import Interrupt, Interrupted
from yazses.speech.whisper.graphs import HEAD_SIZE, decoder_graph, encoder_graph
from yazses.speech.whisper.weights import Tensor, Weights
from yazses.speech.whisper.window import Window


class Network:
    def __init__(
        self, weights: Weights, alignment_heads: list[tuple[int, int]], threads: int
    ) -> None:
        self.weights = weights
        self.alignment_heads = alignment_heads
        self.encoder = _session(encoder_graph(weights), threads)
        self.decoder = _session(decoder_graph(weights), threads)
        weights.release_pages()


class Cache(dict[str, Tensor]):
    """Attention's keys and values, by the name of a graph's input."""

    @classmethod
    def empty(cls, session: onnxruntime.InferenceSession, heads: int) -> "Cache":
        names = [each.name[4:] for each in session.get_outputs() if each.name.startswith("new_")]
        whole = np.zeros((heads, HEAD_SIZE, HEAD_SIZE), np.float32)
        return cls(dict.fromkeys(names, whole)).first(0)

    def first(self, count: int) -> "Cache":
        return Cache(
            (name, tensor[:, :, :count] if name.endswith("keys") else tensor[:, :count])
            for name, tensor in self.items()
        )


class Decoding:
    """One window, encoded, and the decoder's cache over it."""

    def __init__(
        self, network: Network, window: Window, interrupt: Interrupt, earlier: Cache | None = None
    ) -> None:
        """`earlier` is the `encoded` of a window that shared this one's kept positions."""
        self._network = network
        self._interrupt = interrupt
        self._options = options = onnxruntime.RunOptions()
        options.log_severity_level = 4  # An interrupt is no error.
        interrupt.on_set = lambda: setattr(options, "terminate", True)

        heads = network.weights.integer("encoder/num_heads")
        past = (earlier or Cache.empty(network.encoder, heads)).first(window.kept)
        self.encoded, _ = self._run(network.encoder, past, window.inputs)
        self._audio = {name: each for name, each in self.encoded.items() if "audio" in name}
        self._audio["bias"], self.floor = window.weights, window.floor
        self.length = 0
        self.text = Cache.empty(network.decoder, heads)

    def feed(self, tokens: list[int], wanted: Sequence[int]) -> Tensor:
        """Append `tokens`; return the logits that follow those at the `wanted` indexes."""
        return self._step(tokens, wanted, "logits")[0]

    def attention(self, tokens: list[int]) -> Tensor:
        """Where the alignment heads look as `tokens` are read afresh: [head, token, position]."""
        self.forget(self.length)
        names = [f"attention_{layer}" for layer in range(len(self.text) // 2)]
        layers = self._step(tokens, [0], *names)
        return np.stack([layers[layer][head] for layer, head in self._network.alignment_heads])

    def recall(self, text: Cache, length: int) -> None:
        """Start from what the decoder read over an earlier window."""
        self.text, self.length = text.first(length), length

    def forget(self, count: int) -> None:
        """Take back the last `count` tokens."""
        self.length -= count
        self.text = self.text.first(self.length)

    def _step(self, tokens: list[int], wanted: Sequence[int], *outputs: str) -> list[Tensor]:
        start, end = self.length, self.length + len(tokens)
        weights = self._network.weights
        embedded = weights.floats("decoder/embeddings/weight", tokens)
        embedded += weights.floats("decoder/position_encodings/encodings", slice(start, end))
        inputs = self._audio | {
            "embedded": embedded,
            "mask": np.triu(np.full((len(tokens), end), -np.inf, np.float32), start + 1),
            "wanted": np.array(wanted, np.int64),
        }
        self.text, results = self._run(self._network.decoder, self.text, inputs, *outputs)
        self.length = end
        return results

    def _run(
        self,
        session: onnxruntime.InferenceSession,
        cache: Cache,
        inputs: dict[str, Tensor],
        *outputs: str,
    ) -> tuple[Cache, list[Tensor]]:
        self._options.terminate |= self._interrupt.is_set
        names = [*(f"new_{name}" for name in cache), *outputs]
        try:
            results = session.run(names, inputs | cache, self._options)
        except Exception:  # ONNX Runtime's errors share no narrower base.
            if self._interrupt.is_set:
                raise Interrupted from None
            raise
        return Cache(zip(cache, results, strict=False)), results[len(cache) :]


def _session(graph: bytes, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    options.enable_cpu_mem_arena = False  # It would keep the largest window's memory for ever.
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    session.disable_fallback()
    session._model_bytes = None  # Kept only for that fall-back, and as large as the weights.
    return session
