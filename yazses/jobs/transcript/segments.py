"""Group words into sentences, and into cues that a viewer can read."""

import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, zip_longest

from msgspec import UNSET
from msgspec.structs import replace

from yazses.jobs.transcript.words import Word, text_of
from yazses.results import Segment, TimedWord

LONGEST_SEGMENT_S = 20
LONG_PAUSE_S = 1.5
LINE_COLUMNS = 42
LONGEST_CUE_S = 6
SHORTEST_CUE_S = 1.0
COLUMNS_READ_PER_S = 17

_SENTENCE_END = re.compile(r"(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)[.!?…。！？؟।]\W*$")
_CLAUSE_END = re.compile(r"[,;:，、；]$")


def segments(words: Sequence[Word], *, with_words: bool = False) -> list[Segment]:
    return [_segment(part, with_words) for part in sentences(words)]


def sentences(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    return _parts(words, lambda part: part[-1].end - part[0].start <= LONGEST_SEGMENT_S)


def cues(words: Sequence[Word], duration: float, *, labelled: bool = False) -> list[Segment]:
    """Return cues that fit two lines, with any speaker's label, and last long enough to read.

    Cues overlap only if they are of different feeds.
    """
    feeds = ([it for it in words if it.feed == feed] for feed in sorted({it.feed for it in words}))
    found = (cue for feed in feeds for cue in _cues(feed, duration, labelled))
    return sorted(found, key=lambda cue: cue.start)


def _cues(words: Sequence[Word], duration: float, labelled: bool) -> list[Segment]:
    def fits(part: Sequence[Word]) -> bool:
        cue = _segment(part)
        shown = f"[{cue.speaker}] {cue.text}" if labelled and cue.speaker else cue.text
        return cue.end - cue.start <= LONGEST_CUE_S and len(lines(shown)) <= 2

    parts: list[Sequence[Word]] = []
    for part in _parts(words, fits):
        if parts and _would_flash(parts[-1], part) and fits(both := [*parts[-1], *part]):
            parts[-1] = both
        else:
            parts.append(part)
    found, result = [_segment(part) for part in parts], list[Segment]()
    for cue, following in zip_longest(found, found[1:]):
        start = max(cue.start, result[-1].end) if result else cue.start
        wanted = max(cue.end, start + SHORTEST_CUE_S, start + _width(cue.text) / COLUMNS_READ_PER_S)
        end = min(wanted, start + LONGEST_CUE_S, following.start if following else duration)
        result.append(replace(cue, start=start, end=round(max(end, start + 0.1), 2)))
    return result


def lines(text: str) -> list[str]:
    """Wrap `text` into as few lines as possible, of about equal length."""
    most = LINE_COLUMNS * len(text) // max(1, _width(text))

    def wrapped(width: int) -> list[str]:
        return textwrap.wrap(text, width, break_on_hyphens=False)

    fewest = wrapped(most)
    if len(fewest) != 2:
        return fewest
    narrowest = max(len(text) // 2, *map(len, text.split())) if " " in text else len(text) // 2
    return next((two for n in range(narrowest, most) if len(two := wrapped(n)) == 2), fewest)


def _parts(
    words: Sequence[Word], fits: Callable[[Sequence[Word]], bool]
) -> Iterator[Sequence[Word]]:
    starts = [at for at, pair in enumerate(pairwise(words), 1) if _must_break(*pair)]
    waiting = [words[start:end] for start, end in pairwise([0, *starts, len(words)])][::-1]
    while words and waiting:
        part = waiting.pop()
        if len(part) == 1 or fits(part):
            yield part
        else:
            at = _best_break(part)
            waiting += [part[at:], part[:at]]


def _must_break(before: Word, after: Word) -> bool:
    is_other = (before.speaker, before.feed) != (after.speaker, after.feed)
    if is_other or after.start - before.end >= LONG_PAUSE_S:
        return True
    return bool(_SENTENCE_END.search(before.text))


def _would_flash(part: Sequence[Word], following: Sequence[Word]) -> bool:
    same_speaker = part[0].speaker == following[0].speaker
    return same_speaker and following[0].start - part[0].start < SHORTEST_CUE_S


def _best_break(words: Sequence[Word]) -> int:
    """Choose a place near the middle, preferring one at a comma or a pause."""

    def merit(at: int) -> float:
        pause = min(0.6, words[at].start - words[at - 1].end)
        comma = bool(_CLAUSE_END.search(words[at - 1].text))
        return pause + 0.4 * comma - 2 * abs(at / len(words) - 0.5)

    return max(range(1, len(words)), key=merit)


def _segment(words: Sequence[Word], with_words: bool = False) -> Segment:
    speaker = f"Speaker {words[0].speaker}" if words[0].speaker else None
    each = [TimedWord(w.start, w.end, w.text.strip()) for w in words] if with_words else UNSET
    return Segment(words[0].start, words[-1].end, text_of(words), speaker, each)


def _width(text: str) -> int:
    return len(text) + sum(unicodedata.east_asian_width(each) in "WF" for each in text)
