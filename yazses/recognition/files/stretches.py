"""Parts of a phrase: its utterances, and the speech that a result has left without words.

A stretch is a start and an end in frames of the phrase's sound, in which long pauses are short.
"""

from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import fmean

from yazses.audio.phrasing import FRAME_S, LEAD, VOICED, Phrase, frames
from yazses.audio.recording import Speech
from yazses.audio.samples import FRAME
from yazses.recognition.engine import Piece

Stretch = tuple[int, int]

BREATH = frames(0.25)
"""A change of speaker or of language comes with a pause at least this long."""
ENOUGH = frames(1.2)
"""Less voice than this cannot show its language, and may be a laugh or a hum with no words."""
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


def has_voice(voice: Sequence[float]) -> bool:
    return _count(voice, LIKELY) > ENOUGH


def confidence(pieces: Sequence[Piece], start: int, end: int) -> float:
    """Return the mean log probability of the pieces in a stretch, or minus infinity for none."""
    inside = (it for it in pieces if start <= (it.start + it.end) / 2 / FRAME_S < end)
    return fmean([piece.log_probability for piece in inside] or [float("-inf")])


def _count(voice: Sequence[float], least: float) -> int:
    return sum(score >= least for score in voice)
