"""Get what can be had of a phrase on which the recogniser has failed."""

import logging

from msgspec.structs import replace

from yazses.core.evidence import Reading
from yazses.core.text import join_phrases
from yazses.speech.audio import RATE, Audio, lull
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
    cut = lull(audio, len(audio) // 3, len(audio) * 2 // 3)
    (one, all_of_one), (two, all_of_two) = (
        salvage(recognizer, half, hint) for half in (audio[:cut], audio[cut:])
    )
    text = join_phrases(one.text, two.text)
    return replace(one if one.text else two, text=text), all_of_one and all_of_two
