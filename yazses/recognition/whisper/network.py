"""Run Whisper's two graphs, and keep their caches."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from yazses.recognition.engine import Cancel
from yazses.recognition.onnx.graph import Tensor
from yazses.recognition.onnx.runtime import Runnable
from yazses.recognition.whisper.graphs import HEAD_SIZE, decoder_graph, encoder_graph
from yazses.recognition.whisper.weights import Weights
from yazses.recognition.whisper.window import Window

Sight = Sequence[Sequence[int]]
"""For each token, this lists the places in the cache that it attends to, itself included."""


class Network:
    def __init__(
        self, weights: Weights, alignment_heads: list[tuple[int, int]], threads: int
    ) -> None:
        self.weights = weights
        self.alignment_heads = alignment_heads
        self.encoder = Runnable(encoder_graph(weights), threads)
        self.decoder = Runnable(decoder_graph(weights), threads)
        weights.release_pages()


class Cache(dict[str, Tensor]):
    """Attention's keys and values, by the name of a graph's input."""

    @classmethod
    def empty(cls, graph: Runnable, heads: int) -> "Cache":
        names = [name[4:] for name in graph.outputs if name.startswith("new_")]
        whole = np.zeros((heads, HEAD_SIZE, HEAD_SIZE), np.float32)
        return cls(dict.fromkeys(names, whole)).first(0)

    def first(self, count: int) -> "Cache":
        return self.only(slice(count))

    def only(self, places: slice | list[int]) -> "Cache":
        return Cache(
            (name, tensor[:, :, places] if name.endswith("keys") else tensor[:, places])
            for name, tensor in self.items()
        )


class DecoderState(Struct, frozen=True):
    """The tokens that the decoder has been fed."""

    cache: Cache
    looks: list[int]
    """For each token, this is the position in the audio that it attended to most."""

    def first(self, count: int) -> "DecoderState":
        return DecoderState(self.cache.first(count), self.looks[:count])

    def only(self, places: list[int]) -> "DecoderState":
        return DecoderState(self.cache.only(places), [self.looks[place] for place in places])


class Decoding:
    """One window, encoded, and the decoder's cache over it."""

    def __init__(
        self, network: Network, window: Window, cancel: Cancel, earlier: Cache | None = None
    ) -> None:
        """`earlier` is the `encoded` of a window that shared this one's kept positions."""
        self._network = network
        self._cancel = cancel
        heads = network.weights.integer("encoder/num_heads")
        past = (earlier or Cache.empty(network.encoder, heads)).first(window.kept)
        self.encoded, _ = self._run(network.encoder, past, window.inputs)
        self._audio = {name: each for name, each in self.encoded.items() if "audio" in name}
        self._audio["bias"], self.floor = window.weights, window.floor
        self._real = window.real
        self.state = DecoderState(Cache.empty(network.decoder, heads), [])

    def feed(self, tokens: list[int], wanted: Sequence[int], sees: Sight = ()) -> Tensor:
        """Append `tokens`; return the logits that follow those at the `wanted` indexes."""
        return self._step(tokens, wanted, sees)[0]

    def attention(self, tokens: list[int]) -> Tensor:
        """Feed `tokens` afresh, and return the alignment heads' [head, token, position] weights."""
        self.state = self.state.first(0)
        return self._step(tokens, [0])[1]

    def forget(self, count: int) -> None:
        """Take back the last `count` tokens."""
        self.state = self.state.first(len(self.state.looks) - count)

    def _step(
        self, tokens: list[int], wanted: Sequence[int], sees: Sight = ()
    ) -> tuple[Tensor, Tensor]:
        network, start = self._network, len(self.state.looks)
        end = start + len(tokens)
        sees = sees or [range(place + 1) for place in range(start, end)]
        mask = np.full((len(tokens), end), -np.inf, np.float32)
        for row, places in zip(mask, sees, strict=True):
            row[places] = 0
        positions = [len(places) - 1 for places in sees]
        embedded = network.weights.floats("decoder/embeddings/weight", tokens)
        embedded += network.weights.floats("decoder/position_encodings/encodings", positions)
        inputs = {"embedded": embedded, "mask": mask, "wanted": np.array(wanted, np.int64)}
        inputs = self._audio | inputs
        names = [f"attention_{layer}" for layer in range(len(self.state.cache) // 2)]
        cache, (logits, *layers) = self._run(
            network.decoder, self.state.cache, inputs, "logits", *names
        )
        attention = np.stack([layers[layer][head] for layer, head in network.alignment_heads])
        looks = attention.sum(axis=0)[:, : self._real].argmax(axis=1)
        self.state = DecoderState(cache, self.state.looks + looks.tolist())
        return logits, attention

    def _run(
        self, graph: Runnable, cache: Cache, inputs: dict[str, Tensor], *outputs: str
    ) -> tuple[Cache, list[Tensor]]:
        names = [*(f"new_{name}" for name in cache), *outputs]
        results = graph.run(inputs | cache, names, self._cancel)
        return Cache(zip(cache, results, strict=False)), results[len(cache) :]
