"""The user's own words: terms to listen for, and replacements.

A repository has thousands of names, and favouring all of them would put some where none was said.
So the engine decodes first, and then weighs only the terms that sound like something in its text.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from yazses.characters import UNSPACED_SCRIPT, looks_like_a_name, typable
from yazses.phonetics import WORD, sound_of

MOST_SUGGESTED = 24
LONGEST_RUN = 4
"""One term may have been heard as up to this many words."""
LONGEST_TERM = 80
LEAST_ALIKE, NAME_LEEWAY = 74, 14
"""Out of 100. Words that an engine took for a name may be that much less like a term."""

JOIN = "{join}"
"""At either end of a replacement, this removes the space on that side."""
_UNIT = re.compile(rf"(?=\w){UNSPACED_SCRIPT}|(?:(?!{UNSPACED_SCRIPT})[^\W_])+")
"""What replacements match: a word, or one character of a script that has no spaces."""
_EDGES = re.compile(r"[\"'“‘(]*([^\w\s]*)(.*?)([^\w\s.,!?;:\"'”’)]*)[.,!?;:\"'”’)]*")
_ARROW = re.compile("->|[–—]>|[→⟶➔]")
_COMMENT = re.compile(r"(?<=[^\s>])\s+#(\s.*)?$")


class Suggestion(NamedTuple):
    term: str
    start: int
    end: int


class Vocabulary:
    def __init__(self, terms: Iterable[str] = (), replacements: Mapping[str, str] = {}) -> None:
        self.replacements = {_spaced(said): written for said, written in replacements.items()}
        listened_for = (*terms, *(each for each in replacements.values() if JOIN not in each))
        short = (term for term in listened_for if len(term) <= LONGEST_TERM)
        self.terms = list(dict.fromkeys(short))
        self._sounds = [sound_of(term) for term in self.terms]
        self._like = lru_cache(2000)(self._find_like)  # Each draft repeats most runs of the last.
        # Only a capital inside a word, as in GitHub, shows that no ordinary word is meant.
        self._spellings = {t.lower(): t for t in self.terms if re.search("[a-z][A-Z]", t)}
        saids = [_UNIT.findall(said) for said in self.replacements]
        self._first_words = {words[0] for words in saids if words}
        self.longest_replaced = max(map(len, saids), default=0)

    def suggest(self, text: str) -> list[Suggestion]:
        """The terms that sound like some run of words in `text`, the nearest first."""
        words = list(WORD.finditer(text)) if self.terms else []
        found = []
        for at, first in enumerate(words):
            sound = ""
            for length, last in enumerate(words[at : at + LONGEST_RUN], 1):
                sound += sound_of(last[0])
                # Among all the runs of three or four words, some resemble a term by chance.
                handicap = 8 * max(0, length - 2)
                handicap -= NAME_LEEWAY * looks_like_a_name(text, first.start(), last.end())
                found += [
                    (handicap - margin, Suggestion(term, first.start(), last.end()))
                    for term, margin in self._like(sound)
                    if margin >= handicap
                ]
        return [suggestion for _, suggestion in sorted(found)[:MOST_SUGGESTED]]

    def _find_like(self, sound: str) -> list[tuple[str, float]]:
        """Return the nearest terms, each with how much nearer it is than it needs to be."""
        least = LEAST_ALIKE - NAME_LEEWAY
        nearest = process.extract(sound, self._sounds, scorer=fuzz.ratio, score_cutoff=least)
        return [(self.terms[at], score - _near_enough(like)) for like, score, at in nearest]

    def corrected(self, text: str) -> str:
        parts, done = [], 0
        for written, start, end in self.spellings_in(text):
            parts += [text[done:start], written]
            done = end
        return re.sub(f" ?{JOIN} ?", "", "".join([*parts, text[done:]]))

    def spellings_in(self, text: str) -> list[Suggestion]:
        """The replacements, and each term that was written in another case."""
        replaced = [*self.replacements_in(text)]
        terms = [
            Suggestion(term, *word.span())
            for word in (re.finditer(r"\w+", text) if self._spellings else ())
            if (term := self._spellings.get(word[0].lower()))
            and not any(word.start() < end and start < word.end() for _, start, end in replaced)
        ]
        return sorted(replaced + terms, key=lambda each: each.start)

    def replacements_in(self, text: str) -> Iterator[Suggestion]:
        """Match whole words, the longest match first. No two matches overlap."""
        words, done = list(_UNIT.finditer(text)) if self.replacements else [], 0
        for at, first in enumerate(words):
            if first.start() < done or first[0].lower() not in self._first_words:
                continue
            lasts = reversed(words[at : at + self.longest_replaced])
            spans = (span for last in lasts for span in _spans(text, first.start(), last.end()))
            for start, end in spans:
                if start >= done and (written := self.replacements.get(_spaced(text[start:end]))):
                    yield Suggestion(written, start, done := end)
                    break


def _spans(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Some words, with and without the symbols around them. Half of "don't" is no word."""
    is_part = re.search(r"\w['’]$", text[max(0, start - 2) : start]) and len(text[start:end]) < 3
    if (
        is_part
        or re.match(r"['’](?!s\b)\w", text[end : end + 3])
        or re.search("[.!?] ", text[start:end])
    ):
        return []
    before = re.search(r"[^\w\s\"'“‘(]*$", text[max(0, start - 3) : start])
    after = re.match(r"[^\w\s.,!?;:\"'”’)]*", text[end : end + 3])
    assert before and after
    starts, ends = (start - len(before[0]), start), (end + len(after[0]), end)
    return [*dict.fromkeys((first, last) for first in starts for last in ends)]


def parse(text: str) -> tuple[Vocabulary, list[tuple[int, str]]]:
    """The vocabulary in a file's text, and the numbers and faults of its bad lines."""
    terms, replacements, problems = [], {}, []
    for number, line in enumerate(text.split("\n"), 1):
        said, arrow, written = entry_in(line)
        if said.startswith("#") or not (said or arrow):
            continue
        if not arrow:
            terms.append(said)
        elif _spaced(said) and written:
            replacements[said] = written
        else:
            problems.append((number, "expected `words as heard -> words as written`"))
    return Vocabulary(terms, replacements), problems


def entry_in(line: str) -> tuple[str, str, str]:
    """Return a line's left side, arrow and right side, without a comment."""
    line = _ARROW.sub("->", unicodedata.normalize("NFC", typable(line)).strip(), count=1)
    said, arrow, written = _COMMENT.sub("", line).partition("->")
    return said.strip(), arrow, written.strip()


def _spaced(text: str) -> str:
    """Between words any gap matches any other, but the symbols of `.net` and `c#` must be there."""
    edges = _EDGES.fullmatch(text.lower())
    before, inside, after = edges.groups() if edges else ("", text.lower(), "")
    words = re.sub(
        f" (?={UNSPACED_SCRIPT})|(?<={UNSPACED_SCRIPT}) ", "", " ".join(_UNIT.findall(inside))
    )
    return words and before + words + after


def _near_enough(sound: str) -> float:
    """Return the score, out of 100, that a match needs. Short terms resemble too many words."""
    return 90 if len(sound) <= 3 else 80 if len(sound) <= 5 else LEAST_ALIKE
