"""A copy of a clip's sound, in memory only, from shortly before its first voice."""

from collections import deque
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from yazses.audio.samples import RATE, Samples

FULL_SCALE = 32767
LEAD_SAMPLES = RATE


class Sound:
    def __init__(self) -> None:
        self._blocks: deque[NDArray[np.int16]] = deque()
        self._samples = 0

    def add(self, audio: Samples, *, has_voice: bool) -> None:
        self._blocks.append((np.clip(audio, -1, 1) * FULL_SCALE).round().astype(np.int16))
        self._samples += len(audio)
        while not has_voice and self._samples - len(self._blocks[0]) >= LEAD_SAMPLES:
            self._samples -= len(self._blocks.popleft())

    def blocks(self) -> Iterator[Samples]:
        return (block.astype(np.float32) / np.float32(FULL_SCALE) for block in list(self._blocks))
