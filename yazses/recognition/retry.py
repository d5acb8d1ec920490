"""Recover as much text as possible from a phrase on which the engine has failed."""

import logging

from yazses.audio.phrasing import Phrase
from yazses.audio.recording import Speech
from yazses.audio.samples import FRAME, RATE, lull
from yazses.recognition.engine import Cancel, Context, Engine, Result
from yazses.recognition.seams.joining import join_phrases

log = logging.getLogger(__name__)

SHORTEST_TO_SPLIT = 2 * RATE


def retry(engine: Engine, context: Context, speech: Speech) -> tuple[Result, bool]:
    """Decode with no context, and failing that in halves. Also return whether nothing was lost."""
    samples, voice = speech.samples, speech.voice
    try:
        return engine.open(Context(context.language)).finish(speech, Cancel()), True
    except Exception as error:
        log.warning("%.1f s failed to decode again: %r", len(samples) / RATE, error)
    if len(samples) < SHORTEST_TO_SPLIT:
        return Result("", is_speech=False), False
    text, language, is_whole = "", "", True
    cut = lull(samples, len(samples) // 3, len(samples) * 2 // 3) // FRAME
    for start, end in ((0, cut), (cut, len(samples) // FRAME)):
        half = Speech(samples[start * FRAME : end * FRAME], Phrase(start, end, voice[start:end]))
        result, half_is_whole = retry(engine, context, half)
        is_whole &= half_is_whole
        if result.is_speech:
            text, language = join_phrases(text, result.text), language or result.language
    return Result(text, bool(text), language), is_whole
