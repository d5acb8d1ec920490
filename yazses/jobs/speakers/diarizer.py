"""Say who spoke when, in a stream of any length."""

from pathlib import Path

import numpy as np

from yazses.audio.samples import RATE, Samples
from yazses.jobs.speakers import turns
from yazses.jobs.speakers.by_embedding import ByEmbedding
from yazses.jobs.speakers.by_timbre import ByTimbre
from yazses.jobs.speakers.segmentation import FRAME_S, HOP, WINDOW, Segmenter

STEP_FRAMES = 197
"""Each step moves the window on by a third of its length."""


class Diarizer:
    def __init__(self, count: int | None, voice_model: Path | None) -> None:
        """`count` is the most speakers to tell apart."""
        self._count = count
        self._segmenter = Segmenter()
        self._voices = ByEmbedding(voice_model) if voice_model else ByTimbre()
        self._audio: Samples = np.zeros(0, np.float32)
        """This holds the audio from the start of the latest window."""
        self._windows: list[int] = []
        """The frame at which each window starts."""

    def add(self, audio: Samples) -> None:
        """Take the next samples, at 16 kHz."""
        self._audio = np.concatenate([self._audio, audio], dtype=np.float32)
        while len(self._audio) >= WINDOW + HOP * (step := STEP_FRAMES if self._windows else 0):
            self._hear(step)

    def finish(self) -> list[tuple[float, float, int]]:
        """Return each turn's start, end and speaker, numbered from 1. Turns may overlap."""
        if (step := (len(self._audio) - WINDOW) // HOP) > 0 or not self._windows:
            self._hear(max(step, 0))
        seconds = self._windows[-1] * FRAME_S + len(self._audio) / RATE
        return turns.join(*self._voices.finish(self._count), np.array(self._windows), seconds)

    def _hear(self, step: int) -> None:
        """Move the window on by `step` frames."""
        self._audio = self._audio[step * HOP :]
        self._windows.append(self._windows[-1] + step if self._windows else 0)
        window = np.pad(self._audio[:WINDOW], (0, max(0, WINDOW - len(self._audio))))
        self._voices.hear(window, self._segmenter.activity(window), self._windows[-1])
