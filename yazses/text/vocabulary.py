"""The user's own words: terms to listen for, and replacements.

A repository has thousands of names, and favouring all of them would put some where none was said.
So the engine decodes first, and then weighs only the terms that sound like something in its text.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from yazses.characters import looks_like_a_name, typable

MOST_SUGGESTED = 24
LONGEST_RUN = 4
"""One term may have been heard as up to this many words."""
LONGEST_TERM = 80
LEAST_ALIKE, NAME_LEEWAY = 74, 14
"""Out of 100. Words that an engine took for a name may be that much less like a term."""

_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        ("[^a-z0-9]", ""), ("ph", "f"), ("ck|qu?|c(?![eiyh])", "k"), ("c(?!h)|z", "s"), ("x", "ks"),
        ("(?<=[^aeiou])e$", ""), ("y|ee|ea|ie", "i"), ("oo|ew|ue", "u"), (r"(.)\1+", r"\1"),
    )
]  # fmt: skip
WORD = re.compile(r"[^\W_]+")


class Suggestion(NamedTuple):
    term: str
    start: int
    end: int


class Vocabulary:
    def __init__(self, terms: Iterable[str] = (), replacements: Mapping[str, str] = {}) -> None:
        self.replacements = {_spaced(said): written for said, written in replacements.items()}
        short = (term for term in (*terms, *replacements.values()) if len(term) <= LONGEST_TERM)
        self.terms = list(dict.fromkeys(short))
        self._sounds = [sound_of(term) for term in self.terms]
        self._like = lru_cache(2000)(self._find_like)  # Each draft repeats most runs of the last.
        # Only a capital inside a word, as in GitHub, shows that no ordinary word is meant.
        self._spellings = {t.lower(): t for t in self.terms if re.search("[a-z][A-Z]", t)}
        self._longest_replaced = max((len(said.split()) for said in self.replacements), default=0)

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
        text = re.sub(r"\w+", lambda word: self._spellings.get(word[0].lower(), word[0]), text)
        return self.replaced(text)

    def replaced(self, text: str) -> str:
        parts, done = [], 0
        for written, start, end in self.replacements_in(text):
            parts += [text[done:start], written]
            done = end
        return "".join([*parts, text[done:]])

    def replacements_in(self, text: str) -> Iterator[Suggestion]:
        """Match whole words, the longest match first. No two matches overlap."""
        words, done = list(WORD.finditer(text)) if self.replacements else [], 0
        for at, first in enumerate(words):
            for last in reversed(words[at : at + self._longest_replaced]):
                said = text[first.start() : last.end()]
                written = self.replacements.get(_spaced(said))
                if written is not None and first.start() >= done and not re.search("[.!?] ", said):
                    done = last.end()
                    yield Suggestion(written, first.start(), done)


def parse(text: str) -> tuple[Vocabulary, list[tuple[int, str]]]:
    """The vocabulary in a file's text, and the numbers and faults of its bad lines."""
    terms, replacements, problems = [], {}, []
    for number, line in enumerate(text.split("\n"), 1):
        said, arrow, written = (typable(part).strip() for part in line.partition("->"))
        if said.startswith("#") or not (said or arrow):
            continue
        if not arrow:
            terms.append(said)
        elif _spaced(said) and written:
            replacements[said] = written
        else:
            problems.append((number, "expected `words as heard -> words as written`"))
    return Vocabulary(terms, replacements), problems


def _spaced(text: str) -> str:
    return " ".join(WORD.findall(text.lower()))


@lru_cache(2000)
def sound_of(text: str) -> str:
    """A rough spelling of how English words sound. Other scripts stay as they are."""
    sound = text.lower()
    for spelling, replacement in _SOUNDS if sound.isascii() else ():
        sound = spelling.sub(replacement, sound)
    return sound


def _near_enough(sound: str) -> float:
    """Return the score, out of 100, that a match needs. Short terms resemble too many words."""
    return 90 if len(sound) <= 3 else 80 if len(sound) <= 5 else LEAST_ALIKE
