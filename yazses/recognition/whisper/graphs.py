"""Whisper's encoder and decoder as ONNX graphs, built from its weights when the model loads.

They differ from the usual export in two ways. The encoder takes any set of positions, each with
an attention bias, which is what `window.py` needs. The decoder takes any number of tokens on top
of its cache, so that a whole draft can be checked in one pass. There is no batch dimension.
"""

import numpy as np

from yazses.recognition.onnx.graph import CONTRIB, Graph
from yazses.recognition.whisper.weights import Weights

HEAD_SIZE = 64


def encoder_graph(weights: Weights) -> Graph:
    """The graph takes new frames, and extends the encoder's and the decoder's audio caches."""
    graph = _Graph(weights)
    mel, bias = graph.input("mel"), graph.input("bias")
    rows, positions = (graph.input(name, integers=True) for name in ("rows", "positions"))

    x = graph.convolve(graph.convolve(mel, "encoder/conv1", 1), "encoder/conv2", 2)
    x = graph.op("Transpose", graph.op("Squeeze", x, np.array([0])))
    encodings = weights.floats("encoder/position_encodings/encodings")
    x = graph.op("Add", graph.op("Gather", x, rows), graph.op("Gather", encodings, positions))
    for index, layer in enumerate(weights.layers("encoder")):
        query, key, value = graph.project(x, f"{layer}/self_attention")
        attended = graph.attend_by_head(query, *graph.cached(f"own_{index}", key, value), bias)
        x = graph.op("Add", x, graph.linear(attended, f"{layer}/self_attention/linear_1"))
        x = graph.feed_forward(x, layer)

    x = graph.norm(x, "encoder/layer_norm")
    for index, layer in enumerate(weights.layers("decoder")):
        key, value = graph.split(graph.linear(x, f"{layer}/attention/linear_1"), 2)
        graph.cached(f"audio_{index}", key, value)
    return graph


def decoder_graph(weights: Weights) -> Graph:
    """The graph takes embedded tokens and caches, and gives logits, a new cache and attention."""
    graph = _Graph(weights)
    x, mask, bias = graph.input("embedded"), graph.input("mask"), graph.input("bias")
    for index, layer in enumerate(weights.layers("decoder")):
        query, key, value = graph.project(x, f"{layer}/self_attention")
        attended = graph.attend(query, *graph.cached(f"text_{index}", key, value), mask)
        x = graph.op("Add", x, graph.linear(attended, f"{layer}/self_attention/linear_1"))

        cross = f"{layer}/attention"
        query = graph.linear(graph.norm(x, f"{cross}/layer_norm"), f"{cross}/linear_0")
        keys, values = graph.input(f"audio_{index}_keys"), graph.input(f"audio_{index}_values")
        attended = graph.attend(query, keys, values, bias, shown_as=f"attention_{index}")
        x = graph.op("Add", x, graph.linear(attended, f"{cross}/linear_2"))
        x = graph.feed_forward(x, layer)

    x = graph.op("Gather", x, graph.input("wanted", integers=True))
    graph.output("logits", graph.linear(graph.norm(x, "decoder/layer_norm"), "decoder/projection"))
    return graph


class _Graph(Graph):
    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self._weights, self._heads = weights, weights.integer("encoder/num_heads")

    def linear(self, x: str, name: str) -> str:
        matrix, steps = self._weights.int8(f"{name}/weight")
        y = self.int8_product(x, matrix.T, steps)
        if f"{name}/bias" not in self._weights:
            return y
        return self.op("Add", y, self._weights.floats(f"{name}/bias"))

    def norm(self, x: str, name: str) -> str:
        gamma, beta = (self._weights.floats(f"{name}/{part}") for part in ("gamma", "beta"))
        return self.op("LayerNormalization", x, gamma, beta)

    def convolve(self, x: str, name: str, stride: int) -> str:
        kernel, bias = (self._weights.floats(f"{name}/{part}") for part in ("weight", "bias"))
        return self.op("Gelu", self.op("Conv", x, kernel, bias, pads=[1, 1], strides=[stride]))

    def project(self, x: str, attention: str) -> list[str]:
        """The query, key and value of a self-attention block."""
        normed = self.norm(x, f"{attention}/layer_norm")
        return self.split(self.linear(normed, f"{attention}/linear_0"), 3)

    def heads(self, x: str, order: tuple[int, ...] = (1, 0, 2)) -> str:
        """Reshape [time, width] into [head, time, size]."""
        shape = np.array([-1, self._heads, HEAD_SIZE])
        return self.op("Transpose", self.op("Reshape", x, shape), perm=order)

    def cached(self, name: str, key: str, value: str) -> tuple[str, str]:
        """Append to a cache: keys as [head, size, time], and values as [head, time, size]."""
        keys = self.op("Concat", self.input(f"{name}_keys"), self.heads(key, (1, 2, 0)), axis=2)
        keys = self.output(f"new_{name}_keys", keys)
        values = self.op("Concat", self.input(f"{name}_values"), self.heads(value), axis=1)
        return keys, self.output(f"new_{name}_values", values)

    def attend(self, query: str, keys: str, values: str, bias: str, shown_as: str = "") -> str:
        shares = self._shares(self.heads(query), keys, bias)
        if shown_as:
            shares = self.output(shown_as, shares)
        return self._merged(self.op("MatMul", shares, values))

    def attend_by_head(self, query: str, keys: str, values: str, bias: str) -> str:
        """Attend one head at a time, as all the scores of a full window would take 200 MB."""
        parts = (self.split(x, self._heads, axis=0) for x in (self.heads(query), keys, values))
        mixed = [
            self.op("MatMul", self._shares(query, keys, bias), values)
            for query, keys, values in zip(*parts, strict=True)
        ]
        return self._merged(self.op("Concat", *mixed, axis=0))

    def feed_forward(self, x: str, layer: str) -> str:
        hidden = self.linear(self.norm(x, f"{layer}/ffn/layer_norm"), f"{layer}/ffn/linear_0")
        return self.op("Add", x, self.linear(self.op("Gelu", hidden), f"{layer}/ffn/linear_1"))

    def _shares(self, queries: str, keys: str, bias: str) -> str:
        scores = self.op("FusedMatMul", queries, keys, alpha=HEAD_SIZE**-0.5, domain=CONTRIB)
        return self.op("Softmax", self.op("Add", scores, bias))

    def _merged(self, heads: str) -> str:
        shape = np.array([-1, self._heads * HEAD_SIZE])
        return self.op("Reshape", self.op("Transpose", heads, perm=(1, 0, 2)), shape)
