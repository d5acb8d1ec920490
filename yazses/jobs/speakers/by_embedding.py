"""Tell speakers apart by the embeddings of short pieces of their speech.

The segmentation model often takes two like voices for one, so its word on who is who is only a
hint. Each piece of up to 2 s is embedded alone, and the pieces are merged by average linkage.
"""

from itertools import pairwise
from pathlib import Path

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from yazses.audio.samples import RATE, Samples
from yazses.jobs.speakers import embedding, turns
from yazses.jobs.speakers.embedding import ROWS, SIZE, Embedder, Vector
from yazses.jobs.speakers.segmentation import FRAME_S, HOP, SPAN

ROW_S = embedding.HOP / RATE
PIECE_S = ROWS * ROW_S
LEAST_S = 0.25
"""Less sound than this is not embedded, and less than `TELLING_S` founds no speaker."""
TELLING_S = 1.0
SAME, SAME_IF_BRIEF = 0.6, 0.33
"""Two groups are one person if their centres have this cosine."""
BRIEF_S = 2 * PIECE_S
"""The centre of less speech is so noisy that it lies far even from its own speaker's."""
STRAY_S, STRAY_SHARE = (1.5, 10.0), 0.01
"""A group with less than this share of the speech, within those bounds, is no speaker."""
TICK = 6
"""The time that a group covers is counted in ticks of this many frames."""
HINT = 0.3
"""A piece is also judged by what the segmentation took for the same voice, with this weight."""
OVERLAPPED = 0.05
"""This is the weight of a piece in which somebody else speaks throughout."""
CAPACITY = 256

PIECE = np.dtype([*turns.PLACE, ("row", "i1"), ("vector", "f2", SIZE)])
"""`row` is the voice within the window. The vector is longer the more it can be trusted."""


class _Group(Struct, frozen=True):
    total: Vector
    weight: float
    """A piece counts by its length, here and in the `total` of the embeddings."""
    ticks: int
    """This has a bit for each tick, so that what several windows have heard counts once."""

    @property
    def seconds(self) -> float:
        return self.ticks.bit_count() * TICK * FRAME_S

    def joined(self, other: "_Group") -> "_Group":
        return _Group(
            self.total + other.total, self.weight + other.weight, self.ticks | other.ticks
        )


class ByEmbedding:
    def __init__(self, model: Path) -> None:
        self._embedder = Embedder(model)
        self._pieces: list[turns.Runs] = []
        self._groups: list[_Group] = []

    def hear(self, window: Samples, active: NDArray[np.bool_], first_frame: int) -> None:
        bank = embedding.filterbank(window)
        middles = np.arange(len(bank)) * embedding.HOP + embedding.SPAN // 2
        frames = np.rint((middles - SPAN // 2) / HOP).clip(0, active.shape[1] - 1).astype(int)
        alone = (active.sum(axis=0) == 1)[frames]
        pieces = []
        for first, last, row in turns.stretches(active):
            count = int(np.ceil((last - first) * FRAME_S / PIECE_S))
            for start, end in pairwise(np.linspace(first, last, count + 1, dtype=int)):
                inside = (start <= frames) & (frames < end)
                vector = self._describe(
                    bank[inside & alone], bank[inside], first_frame + int(start)
                )
                pieces.append((first_frame, start, end, row, vector))
        found = np.array(pieces, PIECE)
        same_voice = found["row"][:, None] == found["row"]
        found["vector"] += HINT * _unit(same_voice @ found["vector"].astype(np.float32))
        self._pieces.append(found)

    def finish(self, count: int | None) -> tuple[turns.Runs, turns.Indexes]:
        pieces, centres = np.concatenate(self._pieces), self._speakers(count)
        if not len(centres):
            return pieces, np.zeros(len(pieces), np.intp)
        return pieces, np.concatenate([_assigned(each, centres) for each in self._pieces])

    def _describe(self, alone: Samples, overlapped: Samples, frame: int) -> Vector:
        if (seconds := len(alone) * ROW_S) < LEAST_S:
            if len(overlapped) * ROW_S < LEAST_S:
                return np.zeros(SIZE, np.float32)
            return self._embedder.embed(overlapped) * np.float32(OVERLAPPED)
        vector = self._embedder.embed(alone) * seconds
        if seconds >= TELLING_S:
            ticks = ((1 << round(seconds / FRAME_S / TICK)) - 1) << (frame // TICK)
            self._groups.append(_Group(vector, seconds, ticks))
            if len(self._groups) > CAPACITY:
                self._merge_nearest()
        return vector / PIECE_S

    def _speakers(self, count: int | None) -> Vector:
        """Return each speaker's centre."""
        groups = self._groups
        while len(groups) > (count or 1) and self._merge_nearest(only_if_same=True):
            pass
        groups.sort(key=lambda group: -group.seconds)
        least = np.clip(STRAY_SHARE * sum(group.seconds for group in groups), *STRAY_S)
        del groups[max(count or 1, sum(group.seconds >= least for group in groups)) :]
        while count and len(groups) > count:
            self._merge_nearest()
        return _unit(np.reshape([group.total for group in groups], (-1, SIZE)))

    def _merge_nearest(self, *, only_if_same: bool = False) -> bool:
        """Merge the groups whose pieces are most alike on average, and say whether any were."""
        groups = self._groups
        means = np.array([group.total / group.weight for group in groups])
        allowed = ~np.tri(len(groups), dtype=bool)
        if only_if_same:
            least = np.array([SAME_IF_BRIEF if it.seconds < BRIEF_S else SAME for it in groups])
            allowed &= _unit(means) @ _unit(means).T >= np.minimum.outer(least, least)
        if not allowed.any():
            return False
        kept, gone = divmod(int(np.where(allowed, means @ means.T, -np.inf).argmax()), len(groups))
        groups[kept] = groups[kept].joined(groups.pop(gone))
        return True


def _assigned(pieces: turns.Runs, centres: Vector) -> turns.Indexes:
    """Give one window's pieces to speakers, the surest first. Two at once are two people."""
    fit = pieces["vector"].astype(np.float32) @ centres.T
    speakers = np.zeros(len(pieces), np.intp)
    for at in np.argsort(-fit.max(axis=1)):
        speakers[at] = fit[at].argmax()
        start, end = pieces["start"], pieces["end"]
        shared = (np.minimum(end, end[at]) - np.maximum(start, start[at])).clip(0) / (end - start)
        fit[:, speakers[at]] -= shared * np.abs(fit).max(axis=1)
    return speakers


def _unit(vectors: Vector) -> Vector:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9), "f4")
