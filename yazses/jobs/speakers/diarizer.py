"""Say who spoke when, in a stream of any length."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from yazses.audio.samples import RATE, Samples
from yazses.jobs.speakers import timbre, turns
from yazses.jobs.speakers.groups import CAPACITY, Groups
from yazses.jobs.speakers.segmentation import FRAME_S, HOP, WINDOW, Segmenter

STEP_FRAMES = 197
"""Each step moves the window on by a third of its length."""
LEAST_VOICE_S = 0.8
FULL_EVIDENCE_S = 2.0


class Diarizer:
    """`count` is the most speakers to tell apart."""

    def __init__(self, count: int | None) -> None:
        self._count = count
        self._segmenter = Segmenter()
        self._spread, self._groups = timbre.Spread(), Groups()
        self._audio: Samples = np.zeros(0, np.float32)
        """This holds the audio from the start of the latest window."""
        self._frame = 0
        self._runs: dict[int, turns.Runs] = {}
        """The key is the frame at which the runs' window starts."""
        self._voices: dict[int, NDArray[np.intp]] = {}
        """The frames that each voice of the latest window has to itself."""

    def add(self, audio: Samples) -> None:
        """Take the next samples, at 16 kHz."""
        self._audio = np.concatenate([self._audio, audio], dtype=np.float32)
        while len(self._audio) >= WINDOW + HOP * (step := STEP_FRAMES if self._runs else 0):
            self._hear(step)

    def finish(self) -> list[tuple[float, float, int]]:
        """Return each turn's start, end and speaker, numbered from 1. Turns may overlap."""
        seconds = self._frame * FRAME_S + len(self._audio) / RATE
        if (step := (len(self._audio) - WINDOW) // HOP) > 0 or not self._runs:
            self._hear(max(step, 0))
        whitening = self._spread.whitening()
        self._groups.merge_down(whitening, self._count)
        runs = np.concatenate(list(self._runs.values()))
        speakers = turns.attribute(runs, *self._groups.speakers(), whitening)
        return turns.join(runs, speakers, np.array(list(self._runs)), seconds)

    def _hear(self, step: int) -> None:
        """Move the window on by `step` frames."""
        self._audio, self._frame = self._audio[step * HOP :], self._frame + step
        window = np.pad(self._audio[:WINDOW], (0, max(0, WINDOW - len(self._audio))))
        active, cepstra = self._segmenter.activity(window), timbre.cepstra(window)
        alone = active & (active.sum(axis=0) == 1)
        voices = self._enrol(alone, cepstra)
        self._runs[self._frame] = turns.find_runs(active, alone, cepstra, voices, self._frame)

    def _enrol(self, alone: NDArray[np.bool_], cepstra: timbre.Floats) -> list[int]:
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
            voices[numbers[-1]] = frames + self._frame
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
