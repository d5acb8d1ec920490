"""Give each unbroken run of speech to a speaker, and join the runs into turns."""

import numpy as np
from numpy.typing import NDArray

from yazses.speech.speakers.groups import Indexes
from yazses.speech.speakers.segmentation import FRAME_S
from yazses.speech.speakers.timbre import SIZE, Floats

Runs = NDArray[np.void]

RUN = np.dtype(
    [
        ("start_s", "f8"),
        ("end_s", "f8"),
        ("window", "i4"),
        ("voice", "i4"),
        ("alone_s", "f4"),
        ("timbre", "f4", SIZE),
    ]
)
TRUST = 1.0
"""How much nearer to another speaker a run must sound to leave its voice's group."""
SURE_S = 3.0
PAUSE_S = 0.3
"""A shorter silence does not end a turn."""


def find_runs(
    active: NDArray[np.bool_], alone: NDArray[np.bool_], cepstra: Floats, voices: list[int]
) -> Runs:
    """Those of one window, timed from its start."""
    runs = []
    for speaking, solo, voice in zip(active, alone, voices, strict=True):
        edges = np.flatnonzero(np.diff(speaking, prepend=False, append=False))
        for start, end in edges.reshape(-1, 2):
            clear = cepstra[start:end][solo[start:end]]
            timbre = (clear if len(clear) else cepstra[start:end]).mean(axis=0)
            runs.append((start * FRAME_S, end * FRAME_S, 0, voice, len(clear) * FRAME_S, timbre))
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
    # A voice too brief to enrol is at least not one of the others in its window.
    taken = np.zeros((runs["window"].max() + 1, len(timbres)), bool)
    taken[runs["window"][known], groups] = True
    fit -= TRUST * (taken[runs["window"]] & (runs["voice"] < 0)[:, None])
    speakers: Indexes = fit.argmax(axis=1)
    return speakers


def join(runs: Runs, speakers: Indexes, seconds: float) -> list[tuple[float, float, int]]:
    starts, ends = runs["start_s"].round(3), np.minimum(runs["end_s"].round(3), seconds)
    turns: list[tuple[float, float, int]] = []
    latest: dict[int, int] = {}
    numbers: dict[int, int] = {}
    for run in np.argsort(starts, kind="stable"):
        if (start := float(starts[run])) >= (end := float(ends[run])):
            continue
        number = numbers.setdefault(speakers[run], len(numbers) + 1)
        if number in latest and start - (turn := turns[latest[number]])[1] < PAUSE_S:
            turns[latest[number]] = (turn[0], max(turn[1], end), number)
        else:
            latest[number] = len(turns)
            turns.append((start, end, number))
    return turns
