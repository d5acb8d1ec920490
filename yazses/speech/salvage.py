"""Get what can be had of a phrase on which the recogniser has failed."""

import logging

import numpy as np
from msgspec.structs import replace

from yazses.core.evidence import Reading
from yazses.core.text import join_phrases
from yazses.speech.audio import FRAME, RATE, Audio
from yazses.speech.recognizer import Hint, Interrupt, Recognizer

log = logging.getLogger(__name__)

SHORTEST_TO_SPLIT = 2 * RATE


def salvage(recognizer: Recognizer, audio: Audio, hint: Hint) -> tuple[Reading, bool]:
    """Read with no hint, and failing that in halves. Also says whether nothing is missing."""
    try:
        return recognizer.read(audio, Hint(language=hint.language), Interrupt()), True
    except Exception as error:
        log.warning("%.1f s failed to decode again: %r", len(audio) / RATE, error)
    if len(audio) < SHORTEST_TO_SPLIT:
        return Reading(""), False
    levels = np.abs(audio[: len(audio) // FRAME * FRAME]).reshape(-1, FRAME).mean(axis=1)
    third = len(levels) // 3
    lull = (third + int(levels[third:-third].argmin())) * FRAME
    (one, all_of_one), (two, all_of_two) = (
        salvage(recognizer, half, hint) for half in (audio[:lull], audio[lull:])
    )
    text = join_phrases(one.text, two.text)
    return replace(one if one.text else two, text=text), all_of_one and all_of_two
