"""Decode a phrase in two parts where Whisper fails on the whole.

It sometimes stops at a pause, or skips what it thinks it has written already, and it cannot count
repeats. Its text does not show that, but its attention does: some of the voice is never looked at.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from yazses.audio.phrasing import CLEAR
from yazses.audio.samples import FRAME, RATE, Samples, lull
from yazses.recognition.seams.joining import join_phrases
from yazses.recognition.whisper.decoder import Hypothesis, Options

MOST_UNHEARD = int(1.2 * RATE) // FRAME
"""More frames of clear voice than this between two tokens mean that words were skipped."""
SHORTEST_PART = RATE
NEAR = RATE * 3 // 4

Decode = Callable[[Samples, Options], Hypothesis]
Span = tuple[int, int]


class Parted(Struct, frozen=True):
    """The memory of a decode in two parts. Later decodes have only the second part to do."""

    cut: int
    first: Hypothesis
    second: Hypothesis


def unheard(looks: Sequence[int], voice: Sequence[float]) -> Span | None:
    """Return where to cut, if the decoder skipped too much voice between two of its `looks`."""
    edges = [0, *sorted(at // FRAME for at in looks), len(voice)]
    voiced, start, end = max(
        (sum(score >= CLEAR for score in voice[start:end]), start, end)
        for start, end in pairwise(edges)
    )
    edge = FRAME * (start or end)  # With nothing before the gap, it is the start that was skipped.
    return (edge - NEAR, edge + NEAR) if voiced > MOST_UNHEARD else None


def in_parts(decode: Decode, audio: Samples, options: Options, within: Span) -> Hypothesis | None:
    """Cut at the quietest moment `within`, and drop the prompt, which may be the cause."""
    first_cut, last_cut = SHORTEST_PART, len(audio) - SHORTEST_PART
    if first_cut >= last_cut:
        return None
    cut = lull(audio, *(min(max(at, first_cut), last_cut) for at in within))
    options = replace(options, previous_text="", draft="", memory=None, settled=0)
    first = decode(audio[:cut], replace(options, voice=options.voice[: cut // FRAME]))
    return gone_on(decode, audio, options, Parted(cut, replace(first, memory=None), Hypothesis("")))


def gone_on(decode: Decode, audio: Samples, options: Options, parted: Parted) -> Hypothesis:
    cut, first, earlier = parted.cut, parted.first, parted.second
    language = first.language or options.language
    voice = options.voice[cut // FRAME :]
    options = replace(options, previous_text="", language=language, voice=voice)
    settled = max(0, options.settled - cut)
    second = decode(
        audio[cut:], replace(options, draft=earlier.text, memory=earlier.memory, settled=settled)
    )
    later = (piece.later(cut / RATE) for piece in second.pieces)
    return replace(
        max(first, second, key=lambda part: len(part.text)),
        text=join_phrases(first.text, second.text),
        pieces=[*first.pieces, *later],
        memory=Parted(cut, first, second),
    )
