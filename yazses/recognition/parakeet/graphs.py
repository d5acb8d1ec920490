"""Parakeet's three networks as ONNX graphs, built from its weights when the model loads.

The encoder turns sound into a vector for each 80 ms frame. The predictor sums up the text so far.
From one of each, the joint network scores the next token and the number of frames to move on.

Unlike the usual export, the encoder can start in the middle of a phrase: each layer is given what
it computed for the earlier frames. There is no batch dimension.
"""

import numpy as np

from yazses.recognition.onnx.graph import CONTRIB, Graph, Tensor
from yazses.recognition.parakeet.weights import HEAD_SIZE, HEADS, LAYERS, WIDTH, Weights

BLANK = 8192
"""This token writes nothing. The joint network's scores after it are those of the durations."""
DURATIONS = 5
CONV_REACH = 4
"""A layer's convolution sees this many frames on each side."""
STATE = ("hidden_0", "cell_0", "hidden_1", "cell_1")


def encoder_graph(weights: Weights) -> Graph:
    graph = _Graph(weights)
    for name in ("frames", "nearest", "farthest", "distances", "neighbours"):
        graph.input(name, integers=True)
    x = graph.op("Gather", graph.subsample(graph.input("mel")), "frames")
    for layer in range(LAYERS):
        x = graph.op("Add", x, graph.feed_forward(x, layer, "feed_forward1"))
        x = graph.op("Add", x, graph.attend(x, layer))
        x = graph.op("Add", x, graph.convolve(x, layer))
        x = graph.op("Add", x, graph.feed_forward(x, layer, "feed_forward2"))
        x = graph.norm(x, f"{layer}.norm_out")
    graph.output("encoded", graph.linear(x, "encoder.out"))
    return graph


def predictor_graph(weights: Weights) -> Graph:
    """One step of a two-layer LSTM."""
    graph = _Graph(weights)
    op, x = graph.op, graph.input("embedded")
    for layer in range(2):
        hidden, cell = graph.input(f"hidden_{layer}"), graph.input(f"cell_{layer}")
        # The state starts as zeros, which have no scale of their own.
        recalled = graph.linear(op("Add", hidden, np.array(1e-20, np.float32)), f"lstm.{layer}.hh")
        fed = graph.linear(op("Add", x, np.array(1e-20, np.float32)), f"lstm.{layer}.ih")
        take, keep, new, show = graph.split(op("Add", fed, recalled), 4)
        kept = op("Mul", op("Sigmoid", keep), cell)
        taken = op("Mul", op("Sigmoid", take), op("Tanh", new))
        cell = graph.output(f"new_cell_{layer}", op("Add", kept, taken))
        x = graph.output(f"new_hidden_{layer}", op("Mul", op("Sigmoid", show), op("Tanh", cell)))
    graph.output("predicted", graph.linear(x, "predictor.out"))
    return graph


def joint_graph(weights: Weights) -> Graph:
    """It gives log probabilities for any number of frames. `mask` rules tokens out."""
    graph = _Graph(weights)
    both = graph.op("Add", graph.input("encoded"), graph.input("predicted"))
    scores = graph.linear(graph.op("Relu", both), "joint")
    tokens = graph.op("Slice", scores, np.array([0]), np.array([-DURATIONS]), np.array([1]))
    graph.output("tokens", graph.op("LogSoftmax", graph.op("Add", tokens, graph.input("mask"))))
    durations = graph.op("Gather", scores, np.arange(-DURATIONS, 0), axis=1)
    graph.output("durations", graph.op("LogSoftmax", durations))
    return graph


class _Graph(Graph):
    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self._weights = weights

    def subsample(self, x: str) -> str:
        """Turn every eight rows of the spectrogram into one frame."""
        for number, (stride, group) in enumerate([(2, 1), (2, 256), (1, 1), (2, 256), (1, 1)]):
            shape = {"strides": [stride] * 2, "pads": [stride - 1] * 4, "group": group}
            x = self.op("Conv", x, *self._weight_and_bias(f"front.{number}"), **shape)
            x = self.op("Relu", x) if group == 1 else x
        x = self.op("Reshape", self.op("Transpose", x, perm=(0, 2, 1, 3)), np.array([-1, 4096]))
        return self.op("Gemm", x, *self._weight_and_bias("front.out"), transB=1)

    def feed_forward(self, x: str, layer: int, block: str) -> str:
        hidden = self.linear(self.norm(x, f"{layer}.norm_{block}"), f"{layer}.{block}.in")
        return self.linear(self._swish(hidden), f"{layer}.{block}.out")

    def attend(self, x: str, layer: int) -> str:
        """A frame attends to another by what that one holds, and by how far away it is."""
        op, name, floats = self.op, f"{layer}.attention", self._weights.floats
        projected = self.linear(self.norm(x, f"{layer}.norm_self_att"), f"{name}.in")
        by_head = op("Reshape", projected, np.array([-1, 3 * HEADS, HEAD_SIZE]))
        query = op("Transpose", self._heads(by_head, 0), perm=(1, 0, 2))
        keys = self._after_the_cache(f"keys_{layer}", self._heads(by_head, 1))
        values = self._after_the_cache(f"values_{layer}", self._heads(by_head, 2))

        content_query = op("Add", query, floats(f"{name}.content_bias")[:, None])
        by_content = op("MatMul", content_query, op("Transpose", keys, perm=(1, 2, 0)))
        table = op("Slice", floats(f"{name}.distances"), "nearest", "farthest", np.array([2]))
        each_distance = op(
            "MatMul", op("Add", query, floats(f"{name}.distance_bias")[:, None]), table
        )
        scores = op("Add", by_content, op("GatherElements", each_distance, "distances", axis=2))
        shares = op("Softmax", op("Mul", scores, np.array(HEAD_SIZE**-0.5, np.float32)))
        mixed = op("MatMul", shares, op("Transpose", values, perm=(1, 0, 2)))
        merged = op("Reshape", op("Transpose", mixed, perm=(1, 0, 2)), np.array([-1, WIDTH]))
        return self.linear(merged, f"{name}.out")

    def convolve(self, x: str, layer: int) -> str:
        op, name, floats = self.op, f"{layer}.conv", self._weights.floats
        signal, gate = self.split(self.linear(self.norm(x, f"{layer}.norm_conv"), f"{name}.in"), 2)
        gated = self._after_the_cache(f"gated_{layer}", op("Mul", signal, op("Sigmoid", gate)))
        # `Conv` would make a tiny matrix product for each of the 1,024 channels, which is slower.
        windows = op("Gather", op("Pad", gated, np.array([0, 0, CONV_REACH, 0])), "neighbours")
        weighted = op("Mul", windows, floats(f"{name}.kernel"))
        y = op("Add", op("ReduceSum", weighted, np.array([1]), keepdims=0), floats(f"{name}.bias"))
        return self.linear(self._swish(y), f"{name}.out")

    def linear(self, x: str, name: str) -> str:
        weights = self._weights
        matrix = self.int8_in_file(*weights.place(f"{name}.weight"))
        y = self.int8_product(x, matrix, weights.floats(f"{name}.steps"))
        return self.op("Add", y, weights.floats(f"{name}.bias")) if f"{name}.bias" in weights else y

    def norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, *self._weight_and_bias(name))

    def _heads(self, x: str, third: int) -> str:
        start, end = np.array([third * HEADS]), np.array([(third + 1) * HEADS])
        return self.op("Slice", x, start, end, np.array([1]))

    def _after_the_cache(self, name: str, new: str) -> str:
        """Output the `new` rows, and return them after those of the earlier frames."""
        return self.op("Concat", self.input(name), self.output(f"new_{name}", new), axis=0)

    def _swish(self, x: str) -> str:
        return self.op("QuickGelu", x, alpha=1.0, domain=CONTRIB)

    def _weight_and_bias(self, name: str) -> list[Tensor]:
        return [self._weights.floats(f"{name}.{part}") for part in ("weight", "bias")]
