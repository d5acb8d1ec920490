"""Was that speech? The voice detector passes sneezes and barks, and Whisper gives words to any
sound, but they are seldom both sure of the same noise."""

from collections.abc import Sequence

from msgspec import Struct

from yazses.core.text import has_words
from yazses.core.transcript.words import Word


class Reading(Struct, frozen=True):
    """What a recogniser made of one phrase."""

    text: str
    log_chance: float = 0.0
    """The mean log probability of its tokens."""
    no_speech: float = 0.0
    """The model's own chance that nothing was said."""
    language: str = ""
    pieces: list[Word] = []
    """If asked for: the text in parts, timed from the start of the phrase."""
    memory: object = None
    """The recogniser's own, for a later reading of the same phrase."""


def may_be_speech(scores: Sequence[float]) -> bool:
    """Whether a phrase with these voice scores is worth decoding at all."""
    return sum(score >= 0.5 for score in scores) >= 3


def is_speech(scores: Sequence[float], reading: Reading) -> bool:
    if not has_words(reading.text):
        return False
    if sum(score >= 0.9 for score in scores) >= 10:
        return True  # A third of a second of clear voice: a poor reading beats a lost one.
    doubt = reading.no_speech - reading.log_chance
    return doubt < 3 * max(scores) - 0.95  # The surer the detector, the more the model may doubt.
