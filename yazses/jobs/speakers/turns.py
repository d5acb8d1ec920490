"""Join the runs of speech that overlapping windows have given to speakers into turns."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from yazses.jobs.speakers.segmentation import FRAME_S, FRAMES, LEAD_S

Runs = NDArray[np.void]
Indexes = NDArray[np.intp]

PLACE = [("window", "i4"), ("start", "i4"), ("end", "i4")]
"""A run's first fields: the frame where its window starts, and its bounds within that window."""
PAUSE_S = 0.3
"""A shorter silence does not end a turn."""
BLOCK_FRAMES = 4096

_WEIGHTS = np.hamming(FRAMES)
"""The model is surest in the middle of its window."""


def join(
    runs: Runs, speakers: Indexes, windows: Indexes, seconds: float
) -> list[tuple[float, float, int]]:
    turns: list[tuple[float, float, int]] = []
    latest: dict[int, int] = {}
    numbers: dict[int, int] = {}
    for first in range(0, windows[-1] + FRAMES, BLOCK_FRAMES):
        speaking = _vote(runs, speakers, windows, first)
        for *frames, speaker in sorted(stretches(speaking)):
            start, end = (round((first + frame) * FRAME_S + LEAD_S, 3) for frame in frames)
            if start >= (end := min(end, seconds)):
                continue
            number = numbers.setdefault(speaker, len(numbers) + 1)
            if number in latest and start - turns[latest[number]][1] < PAUSE_S:
                turns[latest[number]] = (turns[latest[number]][0], end, number)
            else:
                latest[number] = len(turns)
                turns.append((start, end, number))
    return sorted(turns)


def _vote(runs: Runs, speakers: Indexes, windows: Indexes, first: int) -> NDArray[np.bool_]:
    """Return [speaker, frame] for one block. The windows vote on how many speak, then on who."""
    origin, reach = first - FRAMES, [first - FRAMES, first + BLOCK_FRAMES]
    votes = np.zeros((speakers.max(initial=0) + 1, BLOCK_FRAMES + 2 * FRAMES))
    voters = np.full(votes.shape[1], 1e-9)
    for window in windows[slice(*windows.searchsorted(reach))] - origin:
        voters[window : window + FRAMES] += _WEIGHTS
    near = slice(*runs["window"].searchsorted(reach))
    spans = runs[near][["window", "start", "end"]].tolist()
    for (window, start, end), speaker in zip(spans, speakers[near], strict=True):
        votes[speaker, window - origin :][start:end] += _WEIGHTS[start:end]
    rank = (-votes).argsort(axis=0, kind="stable").argsort(axis=0)
    speaking: NDArray[np.bool_] = (rank < np.rint(votes.sum(axis=0) / voters)) & (votes > 0)
    return speaking[:, FRAMES:-FRAMES]


def stretches(speaking: NDArray[np.bool_]) -> Iterator[tuple[int, int, int]]:
    """Start, end and row of each stretch of True."""
    for row, frames in enumerate(speaking):
        edges = np.flatnonzero(np.diff(frames, prepend=False, append=False)).tolist()
        yield from ((start, end, row) for start, end in zip(edges[::2], edges[1::2], strict=True))
