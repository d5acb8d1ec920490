"""Turn what is known of a phrase into the prompts that Whisper needs."""

from msgspec.structs import asdict, replace

from yazses.audio.recording import Speech
from yazses.recognition.engine import Context
from yazses.recognition.seams.spelling import as_unfinished
from yazses.recognition.whisper.decoder import Options

PUNCTUATED = {"en": "Okay, so here it is. First,"}
"""Without this prompt, Whisper often writes no marks at all when it starts in mid-sentence."""


def options_for(context: Context, speech: Speech) -> Options:
    previous = as_unfinished(context.previous_text)
    if context.starts_mid_sentence:
        previous = PUNCTUATED.get(context.language, "")
    return Options(**asdict(replace(context, previous_text=previous)), voice=speech.voice)
