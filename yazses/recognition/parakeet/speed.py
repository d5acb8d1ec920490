"""Find out whether a processor can run Parakeet, before anyone downloads 2.5 GB for it."""

from functools import cache
from time import thread_time

import numpy as np

from yazses.recognition.engine import Cancel
from yazses.recognition.onnx.graph import Graph
from yazses.recognition.onnx.runtime import Runnable
from yazses.recognition.parakeet.weights import WIDTH

PRODUCTS_PER_S = 600e6 * 12.5
"""A second of sound is 12.5 frames, and each is multiplied by all of the encoder's weights."""
READINGS = 5
"""Drafts encode each frame about this many times."""
ROWS, TRIES = 64, 8


def keeps_up(threads: int) -> bool:
    return _products_per_core_second() * threads >= PRODUCTS_PER_S * READINGS


@cache
def _products_per_core_second() -> float:
    """Only this thread's own time counts, and the best try, so a busy machine is not a slow one."""
    graph = Graph()
    matrix, steps = np.ones((WIDTH, WIDTH), np.int8), np.ones(WIDTH, np.float32)
    graph.output("y", graph.int8_product(graph.input("x"), matrix, steps))
    product, inputs = Runnable(graph, threads=1), {"x": np.ones((ROWS, WIDTH), np.float32)}

    def seconds() -> float:
        start = thread_time()
        for _ in range(TRIES):
            product.run(inputs, ["y"], Cancel())
        return (thread_time() - start) / TRIES

    return ROWS * matrix.size / max(1e-9, min(seconds() for _ in range(TRIES)))
