"""Turn what is known of a phrase into the prompts that Whisper needs."""

import re

from msgspec.structs import asdict, replace

from yazses.audio.recording import Speech
from yazses.recognition.engine import Context
from yazses.recognition.whisper.decoder import Options

PUNCTUATED = {"en": "Okay, so here it is. First,"}
"""Without this prompt, Whisper often writes no marks at all when it starts in mid-sentence."""
_TRAILS_OFF = re.compile(
    r"(?:\.\.\.|…)$|\b(an?|the|my|y?our|their|and|or|but|because|than|of|to|for|with|into|from)\.$"
)


def options_for(context: Context, speech: Speech) -> Options:
    previous = as_unfinished(context.previous_text)
    if context.starts_mid_sentence:
        previous = PUNCTUATED.get(context.language, "")
    return Options(**asdict(replace(context, previous_text=previous)), voice=speech.voice)


def as_unfinished(text: str) -> str:
    """Drop a last mark that can hardly end a sentence, so that the next phrase carries on."""
    return _TRAILS_OFF.sub(r"\1", text)
