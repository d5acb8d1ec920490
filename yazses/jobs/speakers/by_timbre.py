"""Tell speakers apart by timbre. This is the fall-back for when the embedding model is missing."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from yazses.audio.samples import Samples
from yazses.jobs.speakers import timbre, turns
from yazses.jobs.speakers.groups import CAPACITY, Groups
from yazses.jobs.speakers.segmentation import FRAME_S
from yazses.jobs.speakers.timbre import SIZE, Floats
from yazses.jobs.speakers.turns import Indexes, Runs

LEAST_VOICE_S = 0.8
FULL_EVIDENCE_S = 2.0
TRUST = 0.1
"""How much nearer to another speaker a run must sound to leave its voice's group."""
SURE_S = 3.0

RUN = np.dtype([*turns.PLACE, ("voice", "i4"), ("alone_s", "f4"), ("timbre", "f4", SIZE)])


class ByTimbre:
    def __init__(self) -> None:
        self._spread, self._groups = timbre.Spread(), Groups()
        self._runs: list[Runs] = []
        self._voices: dict[int, Indexes] = {}
        """The frames that each voice of the latest window has to itself."""

    def hear(self, window: Samples, active: NDArray[np.bool_], first_frame: int) -> None:
        cepstra, alone = timbre.cepstra(window), active & (active.sum(axis=0) == 1)
        voices = self._enrol(alone, cepstra, first_frame)
        self._runs.append(_find_runs(active, alone, cepstra, voices, first_frame))

    def finish(self, count: int | None) -> tuple[Runs, Indexes]:
        whitening, runs = self._spread.whitening(), np.concatenate(self._runs)
        self._groups.merge_down(whitening, count)
        return runs, _attribute(runs, *self._groups.speakers(), whitening)

    def _enrol(self, alone: NDArray[np.bool_], cepstra: Floats, first_frame: int) -> list[int]:
        """Return a number for each of this window's voices, or -1 for one that says too little."""
        if len(self._groups) + len(alone) > CAPACITY:
            self._groups.merge_down(self._spread.whitening(), CAPACITY * 3 // 4)
        numbers, voices = [], {}
        for frames in map(np.flatnonzero, alone):
            if (seconds := len(frames) * FRAME_S) < LEAST_VOICE_S:
                numbers.append(-1)
                continue
            self._spread.learn(cepstra[frames])
            numbers.append(self._groups.add(cepstra[frames].mean(axis=0), seconds))
            voices[numbers[-1]] = frames + first_frame
        for one, other in combinations(voices, 2):
            least = min(len(voices[one]), len(voices[other]))
            self._groups.relate(one, other, _weight(least), same=False)
        for one, frames in voices.items():
            for other, before in self._voices.items():
                shared = len(np.intersect1d(frames, before))
                self._groups.relate(one, other, _weight(shared), same=True)
        self._voices = voices
        return numbers


def _weight(frames: int) -> float:
    return min(1.0, frames * FRAME_S / FULL_EVIDENCE_S)


def _find_runs(
    active: NDArray[np.bool_],
    alone: NDArray[np.bool_],
    cepstra: Floats,
    voices: list[int],
    window: int,
) -> Runs:
    runs = []
    for start, end, row in turns.stretches(active):
        clear = cepstra[start:end][alone[row, start:end]]
        timbre = (clear if len(clear) else cepstra[start:end]).mean(axis=0)
        runs.append((window, start, end, voices[row], len(clear) * FRAME_S, timbre))
    return np.array(runs, RUN)


def _attribute(runs: Runs, timbres: Floats, group_of: Indexes, whitening: Floats) -> Indexes:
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
