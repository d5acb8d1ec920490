"""What Whisper's two decoders, `fast` for the CPU and `stock` for CUDA, take and give."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from yazses.audio.samples import Samples
from yazses.recognition.engine import Cancel, Context, Piece

MOST_TERMS = 8
"""A longer prompt slows the decode, and disturbs the other words."""


class Options(Context, frozen=True):
    """A context whose texts are ready to use as prompts, with what an earlier draft has left."""

    memory: object = None
    """This is the `memory` of the hypothesis that gave the draft."""
    settled: int = 0
    """This many samples at the start may be taken from `memory`, which is not quite exact."""
    voice: Sequence[float] = ()
    last: bool = False
    """No decode will go on from this one, so it need leave no memory."""

    def terms_like(self, text: str) -> list[str]:
        return list(dict.fromkeys(term for term, _, _ in self.suggest_terms(text)))[:MOST_TERMS]


class Hypothesis(Struct, frozen=True):
    text: str
    log_probability: float = 0.0
    """This is the mean over the text's tokens."""
    no_speech: float = 0.0
    """The model's own probability that nothing was said."""
    language: str = ""
    pieces: Sequence[Piece] = ()
    memory: object = None
    """The decoder's cache, for a later decode of the same phrase."""


class Decoder(Protocol):
    languages: Sequence[str]

    def decode(self, audio: Samples, options: Options, cancel: Cancel) -> Hypothesis: ...

    def identify(self, audio: Samples) -> Mapping[str, float]: ...
