"""A phrase's tokens, made of overlapping decodes so that none has to cover all of a long phrase.

An *exact* decode runs the model as it was trained, on the last few seconds. A *quick* one encodes
only what has been said since, and takes the rest from the exact one's cache. That is an
approximation, and a quick decode on top of another would triple the errors, so none is.
"""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from yazses.audio import phrasing
from yazses.audio.recording import Speech
from yazses.audio.samples import FRAME, Samples
from yazses.recognition.engine import Cancel
from yazses.recognition.onnx.graph import Tensor
from yazses.recognition.parakeet.graphs import CONV_REACH
from yazses.recognition.parakeet.network import SAMPLES_PER_FRAME, Encoder, Network
from yazses.recognition.parakeet.search import Search, Token

CONTEXT = 88
"""An exact decode starts this many frames, or 7 s, before the end of the one before."""
REDONE = 11
"""A quick decode starts this many frames before that end: later sound improves earlier words."""
MOST_UNHEARD = phrasing.frames(1.2)
NEAR = 3
"""Two decodes may place the same token this many frames apart."""


class Reading(Struct, frozen=True):
    search: Search
    tokens: list[Token]

    def gaps(self, speech: Speech) -> list[tuple[int, int]]:
        """Return the first and last frames of each stretch of clear voice that has no token."""
        is_clear = np.array(speech.voice) >= phrasing.CLEAR
        starts = [0, *(token.next_frame for token in self.tokens)]
        ends = [*(token.frame for token in self.tokens), len(self.search.frames)]
        if not self.tokens:
            return [(0, ends[0])] if speech.phrase.is_clearly_speech else []
        scale = SAMPLES_PER_FRAME / FRAME
        return [
            (start, end)
            for start, end in zip(starts, ends, strict=True)
            if is_clear[int(start * scale) : int(end * scale)].sum() > MOST_UNHEARD
        ]


class Reader:
    def __init__(self, network: Network, mask: Tensor) -> None:
        self._network, self._mask = network, mask
        self._encoder = Encoder(network)
        self._exact: Reading | None = None
        self._start = 0
        """The frame at which the encoder's cache starts."""

    def exact(self, speech: Speech, cancel: Cancel) -> Reading:
        samples = speech.samples
        start = max(0, self._shared(samples) - CONTEXT)
        reading = self._spliced(samples, start, start, cancel, remember=True) if start else None
        if not reading or reading.gaps(speech):
            start, reading = 0, self.whole(samples, cancel, remember=True)
        self._encoder.commit()
        self._exact, self._start = reading, start
        return reading

    def quick(self, speech: Speech, cancel: Cancel) -> Reading:
        """This is exact if the phrase is so short that it would save little."""
        if (first := self._shared(speech.samples) - REDONE) - self._start < CONV_REACH:
            return self.whole(speech.samples, cancel)
        reading = self._spliced(speech.samples, self._start, first, cancel)
        return reading or self.exact(speech, cancel)

    def whole(self, samples: Samples, cancel: Cancel, *, remember: bool = False) -> Reading:
        frames = self._encoder.encode(samples, 0, cancel, remember=remember)
        search = Search(self._network, frames, self._mask, cancel)
        return Reading(search, search.greedy())

    def _shared(self, samples: Samples) -> int:
        """How many frames the last exact decode has of this sound, up to its last token."""
        if not self._exact or not self._exact.tokens:
            return 0
        return min(self._exact.tokens[-1].frame + 1, len(samples) // SAMPLES_PER_FRAME)

    def _spliced(
        self, samples: Samples, start: int, first: int, cancel: Cancel, *, remember: bool = False
    ) -> Reading | None:
        """Decode from frame `first`, hearing from `start`. Return None if that is of no use."""
        assert self._exact
        earlier, old = self._exact.search.frames, self._exact.tokens
        heard = samples[start * SAMPLES_PER_FRAME :]
        frames = self._encoder.encode(heard, first - start, cancel, remember=remember)
        search = Search(
            self._network, np.concatenate([earlier[:first], frames]), self._mask, cancel
        )
        kept = [token for token in old if token.frame < first]
        new = search.greedy(kept, first)[len(kept) :]
        # Each decode is poor at its own edge, so change over in the middle, where they agree.
        middle = (first + self._shared(samples)) / 2
        agreed = [
            (abs(ours.frame - middle), at, to)
            for at, theirs in enumerate(old)
            for to, ours in enumerate(new)
            if theirs.id == ours.id and abs(theirs.frame - ours.frame) <= NEAR
        ]
        if not agreed:
            return None
        _, at, to = min(agreed)
        cut = new[to].frame
        frames = np.concatenate([earlier[:cut], search.frames[min(cut, len(earlier)) :]])
        return Reading(replace(search, frames=frames), old[:at] + new[to:])
