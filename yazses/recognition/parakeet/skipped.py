"""Notice speech that got no words, and decode it again in another way.

Parakeet sometimes writes nothing for a phrase, or stops after a sentence. The same sound gives the
same gap again, so the second decode hears only the gap, and is made reluctant to write nothing.
"""

from msgspec.structs import replace

from yazses.audio.recording import Speech
from yazses.recognition.engine import Cancel
from yazses.recognition.parakeet.network import SAMPLES_PER_FRAME
from yazses.recognition.parakeet.reading import Reader, Reading

BLANK_PENALTIES = (0, 3)


def recovered(reader: Reader, reading: Reading, speech: Speech, cancel: Cancel) -> Reading:
    tokens = reading.tokens
    for start, end in reading.gaps(speech):
        sound = speech.samples[start * SAMPLES_PER_FRAME : end * SAMPLES_PER_FRAME]
        search = reader.whole(sound, cancel).search
        found = next(filter(None, (search.greedy(blank_penalty=it) for it in BLANK_PENALTIES)), [])
        moved = [
            replace(it, frame=it.frame + start, next_frame=it.next_frame + start) for it in found
        ]
        tokens = sorted([*tokens, *moved], key=lambda token: token.frame)
    return replace(reading, tokens=tokens)
