"""Find out whether a processor can run Parakeet, before anyone downloads 2.5 GB for it."""

from collections.abc import Iterator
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
ROWS, AT_ONCE, TRIES = 64, 8, 50


@cache
def keeps_up(threads: int) -> bool:
    """One good try is enough, so that a machine that is busy for a moment is not a slow one."""
    return any(speed * threads >= PRODUCTS_PER_S * READINGS for speed in _speeds())


def _speeds() -> Iterator[float]:
    """Yield products for each second of this thread's own time."""
    graph = Graph()
    matrix, steps = np.ones((WIDTH, WIDTH), np.int8), np.ones(WIDTH, np.float32)
    graph.output("y", graph.int8_product(graph.input("x"), matrix, steps))
    product, inputs = Runnable(graph, threads=1), {"x": np.ones((ROWS, WIDTH), np.float32)}
    for _ in range(TRIES):
        start = thread_time()
        for _ in range(AT_ONCE):
            product.run(inputs, ["y"], Cancel())
        yield AT_ONCE * ROWS * matrix.size / max(1e-9, thread_time() - start)
