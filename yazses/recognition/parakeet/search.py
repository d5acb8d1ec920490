"""Find the likeliest tokens for encoded sound, and say how likely any other tokens would be.

At each step the model gives a token or a blank, and a duration: how many frames to move on.
"""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from yazses.recognition.engine import Cancel
from yazses.recognition.onnx.graph import Tensor
from yazses.recognition.parakeet.graphs import BLANK, DURATIONS
from yazses.recognition.parakeet.network import FRAME_S, Network, Prediction

MOST_PER_FRAME = 10


class Token(Struct, frozen=True):
    id: int
    frame: int
    next_frame: int
    log_probability: float
    prediction: Prediction
    """The predictor's state after this token, from which a search can go on."""

    @property
    def seconds(self) -> tuple[float, float]:
        return self.frame * FRAME_S, max(self.next_frame, self.frame + 1) * FRAME_S


class Search(Struct, frozen=True):
    network: Network
    frames: Tensor
    mask: Tensor
    cancel: Cancel

    def greedy(
        self, kept: Sequence[Token] = (), start: int = 0, blank_penalty: float = 0
    ) -> list[Token]:
        """Return the `kept` tokens, followed by the best one at each step from frame `start`."""
        tokens, frame, prediction, repeats = list(kept), start, self.after(kept)[1], 0
        while frame < len(self.frames):
            [scores], [durations] = self.score(frame, frame + 1, prediction)
            scores[BLANK] -= blank_penalty
            best, duration = int(scores.argmax()), int(durations.argmax())
            duration = duration or int(best == BLANK or repeats == MOST_PER_FRAME)
            if best != BLANK:
                prediction = self.network.predict(best, prediction, self.cancel)
                tokens.append(Token(best, frame, frame + duration, float(scores[best]), prediction))
            frame, repeats = frame + duration, 0 if duration else repeats + 1
        return tokens

    def after(self, tokens: Sequence[Token]) -> tuple[int, Prediction]:
        if tokens:
            return tokens[-1].next_frame, tokens[-1].prediction
        return 0, self.network.predict(BLANK, None, self.cancel)

    def score(self, start: int, end: int, prediction: Prediction) -> list[Tensor]:
        return self.network.score(self.frames[start:end], prediction, self.mask, self.cancel)


class _Prefix(Struct, frozen=True):
    """Some tokens have been written. Each array has a row for each frame."""

    prediction: Prediction
    tokens: Tensor
    durations: Tensor
    reached: Tensor
    """The probability of standing at each frame. Its last rows are past the end."""


class Stretch:
    """The frames from the end of the tokens `before` up to `end`, and what may be said in them.

    This is the transducer's forward algorithm: it adds up every way to time a text. Texts that
    start alike share that work, and one that is already too unlikely is not followed further.
    """

    def __init__(self, search: Search, before: Sequence[Token], end: int) -> None:
        self._search, (self._start, prediction) = search, search.after(before)
        self._length = max(1, min(end, len(search.frames)) - self._start)
        empty = self._prefix(prediction, np.eye(1, self._length + DURATIONS)[0])
        self._prefixes: dict[tuple[int, ...], _Prefix] = {(): empty}

    def log_probability(self, tokens: tuple[int, ...], floor: float = -math.inf) -> float:
        """Return minus infinity as soon as the result is sure to be below `floor`."""
        prefix = self._prefixes[()]
        for count, token in enumerate(tokens, 1):
            written = prefix.reached[: self._length] * np.exp(prefix.tokens[:, token], dtype=float)
            if written.sum() <= math.exp(floor):
                return -math.inf
            if (key := tokens[:count]) not in self._prefixes:
                arrived = np.zeros(self._length + DURATIONS)
                for duration in range(DURATIONS):
                    arrived[duration:][: self._length] += written * prefix.durations[:, duration]
                search = self._search
                prediction = search.network.predict(token, prefix.prediction, search.cancel)
                self._prefixes[key] = self._prefix(prediction, arrived)
            prefix = self._prefixes[key]
        return math.log(prefix.reached[self._length :].sum() + 1e-300)

    def _prefix(self, prediction: Prediction, reached: Tensor) -> _Prefix:
        tokens, durations = self._search.score(self._start, self._start + self._length, prediction)
        durations = np.exp(durations, dtype=float)
        waits = np.exp(tokens[:, BLANK, None], dtype=float) * durations[:, 1:]
        for frame, wait in enumerate(waits):
            reached[frame + 1 : frame + DURATIONS] += reached[frame] * wait
        return _Prefix(prediction, tokens, durations, reached)
