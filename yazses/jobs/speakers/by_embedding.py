"""Tell speakers apart by the embeddings of short pieces of their speech.

The segmentation model often takes two like voices for one, so its word on who is who is only a
hint. Each piece of up to 2 s is embedded alone, and the pieces are merged by average linkage.
"""

from itertools import pairwise
from pathlib import Path

import numpy as np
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
SAME = 0.65
"""Two groups are one person if their centres have this cosine, once `NOISE_S` is allowed for."""
NOISE_S = 3.0
"""The centre of so little speech is half noise. Three windows hear each moment, and all count."""
STRAY_S, STRAY_SHARE = (4.0, 30.0), 0.01
"""A group with less than this share of the speech, within those bounds, is no speaker."""
HINT = 0.3
"""A piece is also judged by what the segmentation took for the same voice, with this weight."""
OVERLAPPED = 0.05
"""This is the weight of a piece in which somebody else speaks throughout."""
CAPACITY = 256

PIECE = np.dtype([*turns.PLACE, ("row", "i1"), ("vector", "f2", SIZE)])
"""`row` is the voice within the window. The vector is longer the more it can be trusted."""


class ByEmbedding:
    def __init__(self, model: Path) -> None:
        self._embedder = Embedder(model)
        self._pieces: list[turns.Runs] = []
        self._sums: list[Vector] = []
        self._seconds: list[float] = []
        """With `_sums`, this describes each group. A piece counts by its length in both."""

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
                vector = self._describe(bank[inside & alone], bank[inside])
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

    def _describe(self, alone: Samples, overlapped: Samples) -> Vector:
        if (seconds := len(alone) * ROW_S) < LEAST_S:
            if len(overlapped) * ROW_S < LEAST_S:
                return np.zeros(SIZE, np.float32)
            return self._embedder.embed(overlapped) * np.float32(OVERLAPPED)
        vector = self._embedder.embed(alone) * seconds
        if seconds >= TELLING_S:
            self._sums.append(vector)
            self._seconds.append(seconds)
            while len(self._sums) > CAPACITY:
                self._merge_nearest()
        return vector / PIECE_S

    def _speakers(self, count: int | None) -> Vector:
        """Return each speaker's centre."""
        while len(self._sums) > (count or 1) and self._merge_nearest(only_if_same=True):
            pass
        least = np.clip(STRAY_SHARE * sum(self._seconds), *STRAY_S)
        real = max(count or 1, sum(seconds >= least for seconds in self._seconds))
        longest = np.argsort(self._seconds)[::-1][:real]
        self._sums = [self._sums[at] for at in longest]
        self._seconds = [self._seconds[at] for at in longest]
        while count and len(self._sums) > count:
            self._merge_nearest()
        return _unit(np.reshape(self._sums, (-1, SIZE)))

    def _merge_nearest(self, *, only_if_same: bool = False) -> bool:
        """Merge the groups whose pieces are most alike on average, and say whether any were."""
        sums, seconds = np.array(self._sums), np.array(self._seconds, np.float32)[:, None]
        means, allowed = sums / seconds, ~np.tri(len(sums), dtype=bool)
        if only_if_same:
            centres = _unit(sums) * np.sqrt(1 + NOISE_S / seconds)
            allowed &= centres @ centres.T >= SAME
        if not allowed.any():
            return False
        kept, gone = divmod(int(np.where(allowed, means @ means.T, -np.inf).argmax()), len(sums))
        self._sums[kept] = self._sums[kept] + self._sums.pop(gone)
        self._seconds[kept] += self._seconds.pop(gone)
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
