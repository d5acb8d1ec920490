"""Turn what is known of a phrase into the prompts that Whisper needs."""

import re

from msgspec.structs import asdict, replace

from yazses.audio.phrasing import VOICED, frames
from yazses.audio.recording import Speech
from yazses.recognition.engine import Context
from yazses.recognition.whisper.decoder import Options

BRIEF = frames(1.2)
"""A phrase with no more voice than this is prompted with the commands, if it is in doubt."""
PUNCTUATED = {"en": "Okay, so here it is. First,"}
"""Without this prompt, Whisper often writes no marks at all when it starts in mid-sentence."""
_TRAILS_OFF = re.compile(
    r"(?:\.\.\.|…)$|\b(an?|the|my|y?our|their|and|or|but|because|than|of|to|for|with|into|from)\.$"
)


def options_for(context: Context, speech: Speech) -> Options:
    previous, voice = as_unfinished(context.previous_text), speech.voice
    if context.starts_mid_sentence:
        previous = PUNCTUATED.get(context.language, "")
    is_alone = not previous and 0 < sum(score >= VOICED for score in voice) <= BRIEF
    likely = context.likely_text if is_alone else ""
    options = Options(**asdict(context), voice=voice)
    return replace(options, previous_text=previous, likely_text=likely)


def as_unfinished(text: str) -> str:
    """Drop a last mark that can hardly end a sentence, so that the next phrase carries on."""
    return _TRAILS_OFF.sub(r"\1", text)
