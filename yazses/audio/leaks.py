"""Find one channel's faint, late copy in another, as on a call with an echo, and silence it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise, permutations

import numpy as np
from msgspec import Struct

from yazses.audio.channels import IN_STEP, SILENCE, powers_of
from yazses.audio.levels import HOP, SYLLABLE, around, ramps
from yazses.audio.samples import RATE, Samples

LATEST = RATE // HOP * 6 // 10
"""A copy comes at most this many hops late."""
STEEPEST = 2.0
"""Changes of log power are limited to this, so that one sudden start cannot decide."""
MARGIN = 4
"""A channel has a sound of its own where it has this many times the power of what leaks in."""
LOUDEST = 0.5 / MARGIN
"""A louder copy could not be told from a voice."""


class Leak(Struct, frozen=True):
    source: int
    into: int
    delay: int
    """This counts hops."""
    share: float
    """This much of the source's power arrives."""


def find(powers: Samples) -> list[Leak]:
    """`powers` is [channel, hop]. A copy's loudness rises and falls with that of its source."""
    if (length := powers.shape[1]) <= 2 * LATEST:
        return []
    levels = np.log(powers + SILENCE)
    changes = np.diff(levels).clip(-STEEPEST, STEEPEST)
    changes /= np.linalg.norm(changes, axis=1, keepdims=True) + 1e-3
    by_delay = np.stack([changes[:, : length - 1 - n] @ changes[:, n:].T for n in range(LATEST)])
    leaks = []
    for source, into in permutations(range(len(powers)), 2):
        delay = int(by_delay[:, source, into].argmax())
        # Each of two sides that leak both ways accounts for half of what they have in common.
        if by_delay[delay, source, into] > IN_STEP / 2:
            sent, arrived = levels[source, : length - delay], levels[into, delay:]
            is_loud = sent >= np.quantile(sent, 0.99) - np.log(10)
            # The other side may be talking as well, which only ever adds.
            share = float(np.exp(np.quantile((arrived - sent)[is_loud], 0.25)))
            leaks += [Leak(source, into, delay, share)] if share <= LOUDEST else []
    return leaks


def without(leaks: Sequence[Leak], channel: int, blocks: Iterable[Samples]) -> Iterator[Samples]:
    """Yield one row of `blocks`, silent wherever the leaks into it account for its sound."""
    before = None
    for block, following in pairwise(chain(blocks, [None])):
        assert block is not None
        sound = np.concatenate([it for it in (before, block, following) if it is not None], axis=1)
        powers = powers_of(np.pad(sound, ((0, 0), (0, -sound.shape[1] % HOP))))
        leaked = sum(
            leak.share * np.pad(powers[leak.source], (leak.delay, 0))[: powers.shape[1]]
            for leak in leaks
        )
        # A delay falls between two hops, and a room draws a sound out.
        leaked = around(around(np.asarray(leaked), 3, np.max), SYLLABLE, np.mean)
        is_own = around(powers[channel], SYLLABLE, np.mean) > MARGIN * leaked
        gains = around(is_own.astype(np.float32), SYLLABLE, np.median)
        kept = sound[channel] * ramps(gains).ravel()[: sound.shape[1]]
        yield kept[0 if before is None else before.shape[1] :][: block.shape[1]]
        before = block
