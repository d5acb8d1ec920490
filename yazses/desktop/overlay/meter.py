"""The bars that show the microphone's level."""

from __future__ import annotations

from collections import deque

BARS = (0.45, 0.7, 0.9, 1.0, 0.9, 0.7, 0.45)
"""Each bar's greatest height. The middle one shows the latest level, and the others follow it."""
MIDDLE = len(BARS) // 2


class Meter:
    def __init__(self) -> None:
        self._levels = deque([0.0] * (MIDDLE + 1), maxlen=MIDDLE + 1)

    def add(self, loudness: float) -> bool:
        """Return whether the bars need to be drawn again."""
        moves = bool(loudness or any(self._levels))
        self._levels.appendleft(loudness)
        return moves

    def heights(self) -> list[float]:
        return [tallest * self._levels[abs(at - MIDDLE)] for at, tallest in enumerate(BARS)]
