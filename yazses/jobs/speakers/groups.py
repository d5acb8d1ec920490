"""Merge the voices of many windows into speakers, in bounded memory.

Timbre alone cannot say whether two groups are one person. The segmentation model adds two kinds of
evidence: voices that it told apart in one window, and voices of two windows that share frames.
"""

import numpy as np
from numpy.typing import NDArray

from yazses.jobs.speakers.timbre import SIZE, Floats
from yazses.jobs.speakers.turns import Indexes

CAPACITY = 128
ENOUGH_S = 30.0
"""More speech than this does not make a mean more reliable, as people change their tone."""
NOISE_S = 4.0
"""With less speech than about this, two means can lie far apart by chance."""
JOINED_WEIGHT = 0.15
"""This is low because the model often merges two similar voices, but seldom splits one."""
DOUBT = 2.0
DOUBT_PER_S = 0.01
"""So many windows' worth of evidence may be the model's mistakes, which mount with time."""
EVIDENCE_WEIGHT = 2.0
DIFFERENT = -0.7
"""Groups are two people if their log squared distance plus weighted evidence is above this."""


class Groups:
    def __init__(self) -> None:
        self._sums = np.zeros((CAPACITY, SIZE))
        self._seconds = np.zeros(CAPACITY)
        self._apart, self._joined = np.zeros((2, CAPACITY, CAPACITY))
        self._group_of: Indexes = np.zeros(0, np.intp)
        """This gives each voice's group, in the order in which the voices were added."""

    def __len__(self) -> int:
        return int(np.count_nonzero(self._seconds))

    def add(self, timbre: Floats, seconds: float) -> int:
        """Open a group for a voice; return the voice's number."""
        free = self._seconds.argmin()
        self._sums[free], self._seconds[free] = timbre * seconds, seconds
        self._group_of = np.append(self._group_of, free)
        return len(self._group_of) - 1

    def relate(self, one: int, other: int, weight: float, *, same: bool) -> None:
        """Note evidence that two voices are one person, or are two."""
        groups = self._group_of[[one, other]]
        (self._joined if same else self._apart)[groups, groups[::-1]] += weight

    def merge_down(self, whitening: Floats, count: int | None) -> None:
        """Merge down to `count` groups or, without a count, until all seem different people."""
        while len(self) > (count or 1):
            live = np.flatnonzero(self._seconds)
            cost, different = self._compare(live, whitening)
            np.fill_diagonal(different, True)
            np.fill_diagonal(cost, np.inf)
            if not different.all():
                cost[different] = np.inf
            elif not count:
                return
            self._merge(*live[list(np.unravel_index(cost.argmin(), cost.shape))])

    def speakers(self) -> tuple[Floats, Indexes]:
        """Each group's timbre, and each voice's group."""
        live, group_of = np.unique(self._group_of, return_inverse=True)
        return self._sums[live] / self._seconds[live, None], group_of

    def _compare(self, live: Indexes, whitening: Floats) -> tuple[Floats, NDArray[np.bool_]]:
        """For each pair, the cost of a merge (Ward's), and whether they seem two people."""
        seconds = self._seconds[live]
        points = self._sums[live] / seconds[:, None] @ whitening
        squares = (points**2).sum(axis=1)
        distance = np.maximum(squares[:, None] + squares - 2 * points @ points.T, 1e-9)
        pairs = np.ix_(live, live)
        apart, joined = self._apart[pairs], JOINED_WEIGHT * self._joined[pairs]
        doubt = DOUBT + DOUBT_PER_S * np.minimum.outer(seconds, seconds)
        evidence = (apart - joined) / (apart + joined + doubt)
        sure = np.minimum(seconds, ENOUGH_S)
        noise = np.add.outer(1 / sure, 1 / sure)
        difference = np.log(distance / (1 + NOISE_S * noise)) + EVIDENCE_WEIGHT * evidence
        return distance / noise, difference > DIFFERENT

    def _merge(self, kept: int, gone: int) -> None:
        pairs = (self._apart, self._apart.T, self._joined, self._joined.T)
        for table in (self._sums, self._seconds, *pairs):
            table[kept] += table[gone]
            table[gone] = 0
        self._group_of[self._group_of == gone] = kept
