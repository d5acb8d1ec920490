"""Bring each stretch of a recording to the loudness that the models expect.

The gain follows the speech nearby, so neither a loud voice nor a click keeps a faint voice down.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise

import numpy as np

from yazses.audio.samples import RATE, Samples

BLOCK = 5 * RATE
HOP = RATE // 40
"""Loudness is measured once for this many samples. The widths below count such hops."""
SYLLABLE, PAUSE, SENTENCE = 5, 41, 181
SPEECH_PEAK, NOISE_PEAK = 0.25, 0.02
"""Speech is raised to the first, as long as the noise behind it stays under the second."""
FAINTEST = 0.25
"""A stretch is kept this loud beside its neighbours. Flattening speech further costs accuracy."""
MOST_GAIN = 1000


def levelled(parts: Iterable[Samples]) -> Iterator[Samples]:
    """Yield the sound in blocks of 5 s, without any constant offset, and louder where faint."""
    before = nothing = np.zeros(0, np.float32)
    for block, following in pairwise(chain(blocks_of(parts), [nothing])):
        wider = _level(np.concatenate([before, block, following]))
        yield wider[len(before) :][: len(block)]
        before = block


def blocks_of(parts: Iterable[Samples]) -> Iterator[Samples]:
    """Cut a stream into blocks of 5 s along its last axis. Only the last may be shorter."""
    kept: list[Samples] = []
    for part in parts:
        kept.append(part)
        while sum(each.shape[-1] for each in kept) >= BLOCK:
            block, *kept = np.split(np.concatenate(kept, axis=-1), [BLOCK], axis=-1)
            yield block
    if any(each.size for each in kept):
        yield np.concatenate(kept, axis=-1)


def _level(sound: Samples) -> Samples:
    hops = np.pad(sound, (0, -len(sound) % HOP), "edge").reshape(-1, HOP)
    hops = hops - ramps(around(hops.mean(axis=1), PAUSE, np.median))
    # A click is too brief to move the median of a syllable's length.
    peaks = around(np.abs(hops).max(axis=1), SYLLABLE, np.median) + 1e-9
    # Widening and then narrowing the peaks fills short pauses, but keeps a step between voices.
    speech = around(around(peaks, PAUSE + SYLLABLE + 1, np.max), PAUSE, np.min)
    # These two change slowly, as a step in the gain would sound like a change of speaker.
    noise = around(around(peaks, SENTENCE, np.min), SENTENCE, np.mean)
    loudest = around(around(peaks, SENTENCE, np.max), SENTENCE, np.mean)
    wanted = loudest.clip(SPEECH_PEAK, 1) / np.minimum(loudest, speech / FAINTEST)
    gain = np.minimum(wanted, NOISE_PEAK / noise).clip(1, MOST_GAIN)
    smooth = np.exp(around(np.log(np.minimum(gain, 1 / speech)), SYLLABLE, np.mean))
    result: Samples = (hops * ramps(smooth)).clip(-1, 1).ravel()
    return result


def around(values: Samples, width: int, reduce: Callable[..., Samples]) -> Samples:
    """Reduce the `width` values that are centred on each value."""
    padded = np.pad(values, width // 2, "symmetric")
    return reduce(np.lib.stride_tricks.sliding_window_view(padded, width), axis=1)


def ramps(values: Samples) -> Samples:
    """Spread one value for each hop over its samples, with no step that could be heard."""
    changes = np.diff(values, append=values[-1:])
    spread = values[:, None] + changes[:, None] * np.linspace(0, 1, HOP, False, dtype=np.float32)
    return np.asarray(spread, np.float32)
