"""Parts of a phrase: its utterances, and the speech that a result has left without words.

A stretch is a start and an end in frames of the phrase's sound, in which long pauses are short.
"""

from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import fmean

from yazses.audio.phrasing import FRAME_S, LEAD, TRAIL, VOICED, Phrase, frames
from yazses.audio.recording import Speech
from yazses.audio.samples import FRAME
from yazses.characters import has_words
from yazses.recognition.engine import Piece

Stretch = tuple[int, int]

BREATH = frames(0.25)
"""A change of speaker or of language comes with a pause at least this long."""
ENOUGH = frames(1.2)
"""Less voice than this cannot show its language, and may be a laugh or a hum with no words."""
APART = frames(0.5)
"""Voice with a pause this long on each side stands alone. A shortened pause is still longer."""
LIKELY = 0.5
"""The detector gives some voices little more than this, even in a clean recording."""


def cut(speech: Speech, start: int, end: int) -> Speech:
    phrase = Phrase(start, end, speech.voice[start:end])
    return Speech(speech.samples[start * FRAME : end * FRAME], phrase)


def insisting(speech: Speech) -> Speech:
    """Call likely voice certain, so that an engine does all it can to find words in it."""
    scores = tuple(1.0 if score >= LIKELY else score for score in speech.phrase.scores)
    return Speech(speech.samples, Phrase(speech.phrase.start, speech.phrase.end, scores))


def utterances(voice: Sequence[float]) -> list[Stretch]:
    """Divide a phrase at its pauses, the longest first, as long as each part keeps enough voice."""
    runs = groupby(range(len(voice)), lambda at: voice[at] >= VOICED)
    pauses = [list(run) for voiced, run in runs if not voiced]
    edges = [0, len(voice)]
    for pause in sorted(pauses, key=len, reverse=True):
        at = pause[-min(LEAD, len(pause) // 2)]
        before, after = max(it for it in edges if it <= at), min(it for it in edges if it > at)
        parts = voice[before:at], voice[at:after]
        if len(pause) >= BREATH and all(_count(part, VOICED) >= ENOUGH for part in parts):
            edges.append(at)
    return list(pairwise(sorted(edges)))


def wordless(voice: Sequence[float], pieces: Sequence[Piece]) -> list[Stretch]:
    """Return the stretches of voice that lie between the pieces."""
    starts = [0, *(frames(piece.end) for piece in pieces)]
    ends = [*(min(len(voice), frames(piece.start)) for piece in pieces), len(voice)]
    gaps = zip(starts, ends, strict=True)
    return [(start, end) for start, end in gaps if has_voice(voice[start:end])]


def bursts(voice: Sequence[float]) -> list[Stretch]:
    """Return each stretch of voice that stands apart, however brief."""
    found: list[Stretch] = []
    for at in (at for at, score in enumerate(voice) if score >= VOICED):
        goes_on = found and at - found[-1][1] < APART
        found.append((found.pop()[0] if goes_on else at, at + 1))
    return found


def passed_over(voice: Sequence[float], pieces: Sequence[Piece]) -> list[Stretch]:
    """Return each burst that may be speech and has no word."""
    words = [(frames(it.start), frames(it.end)) for it in pieces if has_words(it.text)]
    return [
        (start, end)
        for (_, before), (start, end) in pairwise([(0, 0), *bursts(voice)])
        if Phrase(start, end, tuple(voice[start:end])).may_be_speech
        # An engine may time a word early, in the pause before it.
        and not any(first < end and (first >= before or last > start) for first, last in words)
    ]


def with_margins(voice: Sequence[float], burst: Stretch) -> Stretch:
    """Add the sound that a phrase would have around it."""
    return max(0, burst[0] - LEAD), min(len(voice), burst[1] + TRAIL)


def overlap(one: Stretch, other: Stretch) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def has_voice(voice: Sequence[float]) -> bool:
    return _count(voice, LIKELY) > ENOUGH


def confidence(pieces: Sequence[Piece], start: int, end: int) -> float:
    """Return the mean log probability of the pieces in a stretch, or minus infinity for none."""
    inside = (it for it in pieces if start <= (it.start + it.end) / 2 / FRAME_S < end)
    return fmean([piece.log_probability for piece in inside] or [float("-inf")])


def _count(voice: Sequence[float], least: float) -> int:
    return sum(score >= least for score in voice)
