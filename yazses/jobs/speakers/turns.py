"""Give each unbroken run of speech to a speaker, and join the runs into turns."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from yazses.jobs.speakers.groups import Indexes
from yazses.jobs.speakers.segmentation import FRAME_S, FRAMES, LEAD_S
from yazses.jobs.speakers.timbre import SIZE, Floats

Runs = NDArray[np.void]

RUN = np.dtype(
    [
        ("window", "i4"),
        ("start", "i4"),
        ("end", "i4"),
        ("voice", "i4"),
        ("alone_s", "f4"),
        ("timbre", "f4", SIZE),
    ]
)
"""`window` is the frame at which the window starts; `start` and `end` count from there."""
TRUST = 0.1
"""How much nearer to another speaker a run must sound to leave its voice's group."""
SURE_S = 3.0
PAUSE_S = 0.3
"""A shorter silence does not end a turn."""
BLOCK_FRAMES = 4096

_WEIGHTS = np.hamming(FRAMES)
"""The model is surest in the middle of its window."""


def find_runs(
    active: NDArray[np.bool_],
    alone: NDArray[np.bool_],
    cepstra: Floats,
    voices: list[int],
    window: int,
) -> Runs:
    runs = []
    for start, end, row in _stretches(active):
        clear = cepstra[start:end][alone[row, start:end]]
        timbre = (clear if len(clear) else cepstra[start:end]).mean(axis=0)
        runs.append((window, start, end, voices[row], len(clear) * FRAME_S, timbre))
    return np.array(runs, RUN)


def attribute(runs: Runs, timbres: Floats, group_of: Indexes, whitening: Floats) -> Indexes:
    """Each run's speaker: its voice's group, unless it clearly sounds like another."""
    if not len(timbres):
        return np.zeros(len(runs), np.intp)
    centres = timbres @ whitening
    fit = 2 * runs["timbre"] @ (whitening @ centres.T) - (centres**2).sum(axis=1)
    fit *= np.clip(runs["alone_s"], FRAME_S, SURE_S)[:, None]
    known = np.flatnonzero(runs["voice"] >= 0)
    groups = group_of[runs["voice"][known]]
    fit[known, groups] += TRUST
    # A voice too brief to have a group is at least none of the others in its window.
    starts, window = np.unique(runs["window"], return_inverse=True)
    taken = np.zeros((len(starts), len(timbres)), bool)
    taken[window[known], groups] = True
    fit -= TRUST * (taken[window] & (runs["voice"] < 0)[:, None])
    speakers: Indexes = fit.argmax(axis=1)
    return speakers


def join(
    runs: Runs, speakers: Indexes, windows: Indexes, seconds: float
) -> list[tuple[float, float, int]]:
    turns: list[tuple[float, float, int]] = []
    latest: dict[int, int] = {}
    numbers: dict[int, int] = {}
    for first in range(0, windows[-1] + FRAMES, BLOCK_FRAMES):
        speaking = _vote(runs, speakers, windows, first)
        for *frames, speaker in sorted(_stretches(speaking)):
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


def _stretches(speaking: NDArray[np.bool_]) -> Iterator[tuple[int, int, int]]:
    """Start, end and row of each stretch of True."""
    for row, frames in enumerate(speaking):
        edges = np.flatnonzero(np.diff(frames, prepend=False, append=False)).tolist()
        yield from ((start, end, row) for start, end in zip(edges[::2], edges[1::2], strict=True))
