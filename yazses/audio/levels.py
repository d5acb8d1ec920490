"""Bring a recording's channels and loudness to what the models expect."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

import numpy as np

from yazses.audio.samples import RATE, Samples

BLOCK = 5 * RATE
QUIET_PEAK = 0.25
MOST_GAIN = 300
OPPOSED = -0.5
"""A correlation below this is a channel wired the wrong way round."""


class Phases:
    """Inverts the channels that would cancel the loudest one in a mix."""

    def __init__(self) -> None:
        self._products = np.zeros(1)

    def aligned(self, block: Samples) -> Samples:
        block = np.nan_to_num(block, posinf=0, neginf=0)
        self._products = 0.9 * self._products + block.astype(np.float64) @ block.T
        powers = self._products.diagonal()
        loudest = powers.argmax()
        opposed = self._products[loudest] < OPPOSED * np.sqrt(powers * powers[loudest])
        return np.where((opposed != opposed[0])[:, None], -block, block)


def levelled(parts: Iterable[Samples]) -> Iterator[Samples]:
    """Yield the sound in blocks of 5 s, made louder where it is faint, with a smooth gain."""
    gain = None
    for block, following in pairwise(chain(_blocks(parts), [np.zeros(0, np.float32)])):
        peak = max(1e-9, *(float(np.abs(each).max(initial=0)) for each in (block, following)))
        next_gain = min(MOST_GAIN, max(QUIET_PEAK / peak, min(1, 1 / peak)))
        yield block * np.linspace(gain or next_gain, next_gain, len(block), dtype=np.float32)
        gain = next_gain


def _blocks(parts: Iterable[Samples]) -> Iterator[Samples]:
    kept: Samples = np.zeros(0, np.float32)
    for part in parts:
        kept = np.concatenate([kept, part])
        while len(kept) >= BLOCK:
            yield kept[:BLOCK]
            kept = kept[BLOCK:]
    if len(kept):
        yield kept
