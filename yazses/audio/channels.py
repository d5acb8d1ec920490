"""Tell whether a track's channels are one sound or several, and mix them without loss."""

import numpy as np

from yazses.audio.levels import HOP
from yazses.audio.samples import RATE, Samples

OPPOSED = -0.5
"""A correlation below this is a channel wired the wrong way round."""
IN_STEP = 0.25
"""Two channels hold the same sound if their changes of loudness correlate more than this."""
SILENCE = 1e-9
"""This is about the power of the smallest step of a 16-bit sample."""
MOST_HOPS = 600 * RATE // HOP


def powers_of(block: Samples) -> Samples:
    """Turn [channel, sample] into [channel, hop], leaving out any incomplete hop."""
    hops = block[:, : block.shape[1] // HOP * HOP].reshape(len(block), -1, HOP)
    return np.asarray(hops.var(axis=2, dtype=np.float64), np.float32)


class Phases:
    """Inverts the channels that would cancel the loudest one in a mix."""

    def __init__(self) -> None:
        self._products = np.zeros(1)

    def aligned(self, block: Samples) -> Samples:
        centred = block - block.mean(axis=1, keepdims=True, dtype=np.float64)
        self._products = 0.9 * self._products + centred @ centred.T
        powers = self._products.diagonal()
        loudest = powers.argmax()
        opposed = self._products[loudest] < OPPOSED * np.sqrt(powers * powers[loudest])
        return np.where((opposed != opposed[0])[:, None], -block, block)


class Survey:
    """Compares the channels' loudness, which rises and falls together if they share a voice."""

    def __init__(self, channels: int) -> None:
        self._products = np.zeros((channels, channels))
        self.powers: Samples = np.zeros((channels, 0), np.float32)
        """This is [channel, hop], for the first ten minutes."""

    def add(self, block: Samples) -> None:
        """`block` is [channel, sample]."""
        if block.shape[1] >= HOP:
            powers = powers_of(block)
            if self.powers.shape[1] < MOST_HOPS:
                self.powers = np.concatenate([self.powers, powers], axis=1)
            changes = np.diff(np.log(powers + SILENCE))
            self._products += changes @ changes.T

    @property
    def sounding(self) -> list[int]:
        return [int(channel) for channel in np.flatnonzero(self._products.diagonal() > 1e-6)]

    @property
    def share_a_sound(self) -> bool:
        spread = np.sqrt(self._products.diagonal()) + 1e-3
        return bool((np.triu(self._products, 1) > IN_STEP * np.outer(spread, spread)).any())
