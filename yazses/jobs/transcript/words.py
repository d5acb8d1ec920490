"""Words with their times and speakers."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, groupby

from msgspec import Struct
from msgspec.structs import replace

from yazses.audio.phrasing import FRAME_S, KEPT_OF_A_PAUSE, LONG_PAUSE, VOICED, Phrase
from yazses.characters import UNSPACED_SCRIPT
from yazses.recognition.engine import Piece
from yazses.recognition.seams.joining import join_phrases

Turn = tuple[float, float, int]
"""A start, an end, and who spoke, from 1."""
Span = tuple[float, float]

_UNSPACED_LETTER = rf"(?=\w){UNSPACED_SCRIPT}"
_WORD = re.compile(rf"\s*(?:{_UNSPACED_LETTER}[^\w\s]*|(?:(?!{_UNSPACED_LETTER})\S)+)")
"""Where a script has no spaces, each character counts as a word."""
NEAR_A_TURN_S = 0.5


class Word(Struct, frozen=True, array_like=True, gc=False):
    start: float
    end: float
    text: str
    """It includes any space before it, so that words join into their text in any script."""
    speaker: int = 0
    """This is 0 if speakers were not asked for."""
    feed: int = 0


def text_of(words: Iterable[Word]) -> str:
    return "".join(word.text for word in words).strip()


def timed(text: str, pieces: Sequence[Piece], phrase: Phrase) -> list[Word]:
    """The words of `text`, timed by the `pieces` in which an engine decoded `phrase`.

    `text` may differ from the pieces, because the vocabulary's corrections have been applied.
    """
    read = "".join(piece.text for piece in pieces)
    heard = phrase.heard()
    owners = [piece for piece in pieces for _character in piece.text]
    matched = [
        owners[min(low + (high - low) * step // (until - since), len(owners) - 1)]
        for _, low, high, since, until in SequenceMatcher(None, read, text, False).get_opcodes()
        for step in range(until - since)
    ]
    words = []
    for word in _WORD.finditer(text):
        # Time a word by its letters only, as a full stop's token includes the pause after it.
        letters = [at for at in range(*word.span()) if text[at].isalnum()] or [word.end() - 1]
        first, last = matched[letters[0]], matched[letters[-1]]
        span = _voiced(_unshortened(first.start, heard), _unshortened(last.end, heard), phrase)
        start, end = (round(phrase.start * FRAME_S + at, 2) for at in span)
        words.append(Word(start, end, word[0]))
    return _out_of_pauses(words, phrase)


def _out_of_pauses(words: list[Word], phrase: Phrase) -> list[Word]:
    """Move each word that is timed in a shortened pause to the voice that it belongs to.

    An engine hears the two ends of such a pause side by side, so a slight error becomes seconds.
    Engines time words early, so a word goes to the later voice unless it closes the earlier clause.
    """
    at = phrase.start
    for voiced, run in groupby(phrase.scores, lambda score: score >= VOICED):
        first, at = at, at + len(list(run))
        if voiced or at - first <= LONG_PAUSE:
            continue
        start, end = round(first * FRAME_S, 2), round(at * FRAME_S, 2)
        inside = [n for n, word in enumerate(words) if start <= word.start and word.end <= end]
        is_open = bool(inside and inside[0]) and words[inside[0] - 1].text[-1].isalnum()
        closing = next((n for n in inside if not words[n].text[-1].isalnum()), -1)
        for n in inside:
            if not (is_open and n <= closing):
                words[n] = replace(words[n], start=end, end=end)
            elif words[n].end > start + KEPT_OF_A_PAUSE * FRAME_S:
                late = round(start + KEPT_OF_A_PAUSE * FRAME_S, 2)
                words[n] = replace(words[n], start=min(words[n].start, late), end=late)
    return words


def in_recording(start: float, end: float, phrase: Phrase) -> Span:
    """Return when a part of the sound that an engine got for `phrase` was said."""
    heard, offset = phrase.heard(), phrase.start * FRAME_S
    start, end = (round(offset + _unshortened(at, heard), 2) for at in (start, end))
    return start, end


def _unshortened(seconds: float, heard: Sequence[int]) -> float:
    frame = min(int(seconds / FRAME_S), len(heard) - 1)
    return seconds + (heard[frame] - frame) * FRAME_S


def _voiced(start: float, end: float, phrase: Phrase) -> tuple[float, float]:
    """Narrow a span to its longest stretch of voice, as a word's time may include a pause."""
    length = len(phrase.scores)
    frames = range(int(start / FRAME_S), min(length, math.ceil(end / FRAME_S)))
    runs = groupby(frames, lambda frame: phrase.scores[frame] >= VOICED)
    if longest := max((list(run) for voiced, run in runs if voiced), key=len, default=None):
        start, end = max(start, longest[0] * FRAME_S), min(end, (longest[-1] + 1) * FRAME_S)
    return min(start, length * FRAME_S), min(end, length * FRAME_S)


def joined(phrases: Iterable[Sequence[Word]]) -> list[Word]:
    words: list[Word] = []
    for first, *rest in filter(None, phrases):
        if words:
            both = join_phrases(words[-1].text, first.text)
            before = both.removesuffix(first.text).rstrip()
            words[-1] = replace(words[-1], text=before)
            first = replace(first, text=both[len(before) :])
        words += [first, *rest]
    return words


def attributed(words: Sequence[Word], turns: Sequence[Turn]) -> list[Word]:
    """Give each word to whoever spoke most during it, or else near it, or else last."""
    ends = list(accumulate((end for _, end, _ in turns), max))
    numbers: dict[int, int] = {}
    speaker, result = turns[0][2] if turns else 1, []
    for word in words:
        shares: Counter[int] = Counter()
        for at in range(bisect_left(ends, word.start - NEAR_A_TURN_S), len(turns)):
            start, end, who = turns[at]
            if start > word.end + NEAR_A_TURN_S:
                break
            for margin, weight in ((0, 100_000), (NEAR_A_TURN_S, 1000)):
                shared = min(end, word.end + margin) - max(start, word.start - margin)
                shares[who] += round(max(0, shared) * weight)
        speaker = max(+shares, key=lambda who: (shares[who], who == speaker), default=speaker)
        result.append(replace(word, speaker=numbers.setdefault(speaker, len(numbers) + 1)))
    return result
