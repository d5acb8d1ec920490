"""Read a phrase in two parts where Whisper cannot read it whole.

It sometimes stops at a pause, or skips what it thinks it has read already, and it cannot count
repeats. Its text does not show that, but its attention does: some of the voice is never looked at.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from yazses.core.evidence import Reading
from yazses.core.text import join_phrases
from yazses.core.transcript.words import Word
from yazses.speech.audio import FRAME, RATE, Audio, lull
from yazses.speech.recognizer import Hint

MOST_UNHEARD = int(1.2 * RATE) // FRAME
"""Frames of clear voice between two tokens. No word takes that long."""
SHORTEST_PART = RATE
NEAR = RATE * 3 // 4

Read = Callable[[Audio, Hint], Reading]
Span = tuple[int, int]


class Parted(Struct, frozen=True):
    """The memory of such a reading. Later ones have only the second part to do."""

    cut: int
    first: Reading
    second: Reading


def unheard(looks: Sequence[int], voice: Sequence[float]) -> Span | None:
    """Where the reading lost its way, if there is too much voice between two of its `looks`."""
    edges = [0, *sorted(at // FRAME for at in looks), len(voice)]
    voiced, start, end = max(
        (sum(score >= 0.9 for score in voice[start:end]), start, end)
        for start, end in pairwise(edges)
    )
    edge = FRAME * (start or end)  # With nothing before the gap, it is the start that was skipped.
    return (edge - NEAR, edge + NEAR) if voiced > MOST_UNHEARD else None


def in_parts(read: Read, audio: Audio, hint: Hint, within: Span) -> Reading | None:
    """Cut at the quietest moment `within`, if there is room. No prompt: it may be the cause."""
    first_cut, last_cut = SHORTEST_PART, len(audio) - SHORTEST_PART
    if first_cut >= last_cut:
        return None
    cut = lull(audio, *(min(max(at, first_cut), last_cut) for at in within))
    hint = replace(hint, before="", draft="", memory=None, settled=0)
    first = read(audio[:cut], replace(hint, voice=hint.voice[: cut // FRAME]))
    return gone_on(read, audio, hint, Parted(cut, replace(first, memory=None), Reading("")))


def gone_on(read: Read, audio: Audio, hint: Hint, parted: Parted) -> Reading:
    cut, first, earlier = parted.cut, parted.first, parted.second
    language = first.language or hint.language
    hint = replace(hint, before="", likely="", language=language, voice=hint.voice[cut // FRAME :])
    settled = max(0, hint.settled - cut)
    second = read(
        audio[cut:], replace(hint, draft=earlier.text, memory=earlier.memory, settled=settled)
    )
    later = (Word(at.start + cut / RATE, at.end + cut / RATE, at.text) for at in second.pieces)
    return replace(
        max(first, second, key=lambda part: len(part.text)),
        text=join_phrases(first.text, second.text),
        pieces=[*first.pieces, *later],
        memory=Parted(cut, first, second),
    )
