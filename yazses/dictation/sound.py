"""A copy of a clip's sound, in memory only, from shortly before its first voice."""

from collections import deque
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from yazses.audio.samples import RATE, Samples

FULL_SCALE = 32767
LEAD_SAMPLES = RATE // 2


class Sound:
    def __init__(self) -> None:
        self._blocks: deque[NDArray[np.int16]] = deque()
        self._samples = 0

    @property
    def seconds(self) -> float:
        return self._samples / RATE

    def add(self, audio: Samples, *, has_voice: bool) -> None:
        self._blocks.append((np.clip(audio, -1, 1) * FULL_SCALE).round().astype(np.int16))
        self._samples += len(audio)
        while not has_voice and self._samples - len(self._blocks[0]) >= LEAD_SAMPLES:
            self._samples -= len(self._blocks.popleft())

    def end(self, samples: int) -> Samples:
        """Return the last `samples`, or all that there is."""
        last = np.zeros(0, np.int16)
        for block in reversed(self._blocks):
            if len(last) >= samples:
                break
            last = np.concatenate([block, last])
        return _as_floats(last[max(0, len(last) - samples) :])

    def blocks(self) -> Iterator[Samples]:
        return map(_as_floats, list(self._blocks))


def _as_floats(block: NDArray[np.int16]) -> Samples:
    return block.astype(np.float32) / np.float32(FULL_SCALE)
