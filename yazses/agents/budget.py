"""How often agents may interrupt the user."""

import math
from collections import deque

from yazses.faults import Fault, YazsesError

WINDOW_S = 3600


class Budget:
    """Every `reserve` must be followed by one `commit` or one `release`."""

    def __init__(self, per_hour: int) -> None:
        self.per_hour = per_hour
        self._spent_at: deque[float] = deque()
        self.reserved = 0

    def reserve(self, now: float) -> None:
        while self._spent_at and now - self._spent_at[0] >= WINDOW_S:
            self._spent_at.popleft()
        if len(self._spent_at) + self.reserved >= self.per_hour:
            oldest = self._spent_at[0] if self._spent_at else now
            raise YazsesError(Fault.BUDGET_SPENT, retry_after_s=math.ceil(oldest + WINDOW_S - now))
        self.reserved += 1

    def commit(self, now: float) -> None:
        self.reserved -= 1
        self._spent_at.append(now)

    def release(self) -> None:
        self.reserved -= 1
