"""Merge the words of several feeds into one transcript."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from msgspec.structs import replace

from yazses.characters import separator
from yazses.jobs.transcript.segments import sentences
from yazses.jobs.transcript.words import Word

AT_ONCE_S = 0.4
"""Two feeds may time the same word this far apart."""
SHARED = 0.25
"""With less than this share of words in common, two feeds only happened to say the same."""


def merged(feeds: Sequence[Sequence[Word]], most_speakers: int | None = None) -> list[Word]:
    """Return the sentences in order of time. Each feed's speakers are different people."""
    kept: list[Word] = []
    found: list[Sequence[Word]] = []
    # A track of one voice goes before the track that mixes it with others, and keeps its words.
    for feed, words in sorted(enumerate(feeds), key=lambda each: len(each[1])):
        own = _without_copies([replace(word, feed=feed) for word in words], kept)
        kept = sorted(chain(kept, *own), key=_start)
        found += own
    if sum(map(bool, feeds)) > 1:
        found.sort(key=lambda sentence: sentence[0].start)
    return _numbered(_spaced(found), most_speakers)


def _without_copies(words: list[Word], others: list[Word]) -> list[Sequence[Word]]:
    """Return the sentences, less what another feed has already, as a film's second mix does."""

    def meanwhile(word: Word) -> list[Word]:
        first = bisect_left(others, word.start - AT_ONCE_S, key=_start)
        return others[first : bisect_right(others, word.start + AT_ONCE_S, key=_start)]

    copies = {word for word in words if _plain(word) in map(_plain, meanwhile(word))}
    if len(copies) <= SHARED * min(len(words), len(others)):
        return list(sentences(words))
    own = []
    for sentence in sentences(words):
        # In a copied sentence, a word that differs from the other feed's is the same one misheard.
        is_copy = 2 * len(copies.intersection(sentence)) >= len(sentence)
        own.append([word for word in sentence if not (is_copy and meanwhile(word))])
    return list(filter(None, own))


def _spaced(found: Sequence[Sequence[Word]]) -> list[Word]:
    words: list[Word] = []
    for first, *rest in found:
        if words and words[-1].feed != first.feed:
            first = replace(first, text=separator(words[-1].text, first.text) + first.text)
        words += [first, *rest]
    return words


def _numbered(words: list[Word], most: int | None) -> list[Word]:
    """Number the speakers from 1. Any beyond `most` join whoever said most in their feed."""
    said = Counter((word.feed, word.speaker) for word in words if word.speaker)
    by_words = [voice for voice, _ in said.most_common()]
    chief = {feed: (feed, speaker) for feed, speaker in reversed(by_words)}
    kept = sorted(by_words, key=lambda voice: voice != chief[voice[0]])[:most]
    numbers: dict[tuple[int, int], int] = {}
    for voice in said:
        same = next(each for each in (voice, chief[voice[0]], kept[-1]) if each in kept)
        numbers[voice] = numbers.setdefault(same, len(set(numbers.values())) + 1)
    return [replace(word, speaker=numbers.get((word.feed, word.speaker), 0)) for word in words]


def _start(word: Word) -> float:
    return word.start


def _plain(word: Word) -> str:
    return "".join(filter(str.isalnum, word.text.lower()))
