"""Say where a repository's names may have been said.

Nobody chose these names, and most are made of everyday words: `run_tests` sounds just like "run
tests". Sound cannot tell the two apart, so plain words stay plain. A name is suggested only

- for words that the sentence marks as code, as in "the run tests function" or "main dot py",
- for words that the engine itself took for a name, as in "the Quokka Reader", or
- for a word that sounds like a part of it but is another word, as in "pie test" for `pytest`.

The engine then weighs each suggestion against the sound, as it does the user's own terms.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import Struct
from rapidfuzz import fuzz, process

from yazses.characters import looks_like_a_name
from yazses.phonetics import WORD, sound_of
from yazses.text.vocabulary import LONGEST_RUN, Suggestion, Vocabulary

PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
MOST_SUGGESTED = 8
LEAST_ALIKE, LEAST_ALIKE_IN_CODE = 80, 65
"""Out of 100, for a whole name and for the part of it that was heard as other words."""
SHORTEST_PART = 4
"""Fewer sounds than this resemble some everyday word by chance."""
SHORTEST_CAPITALISED = 10
"""A shorter word with a capital is more often a person, a place or a day."""

_CODE_BEFORE = re.compile(r"\b(calls?|called|named|rename) $", re.IGNORECASE)
_CODE_AFTER = re.compile(r" (function|method|class|variable|constant|module)\b", re.IGNORECASE)
_ANY_BEFORE = re.compile(r"\ban? $", re.IGNORECASE)
"""In "a thread safe class" the words describe a class, and do not name one."""
_CAPITALISED = ("class", "constant")
_MARKS = ("dot", "underscore")
_DOT = re.compile(r"\w\.\w| dot ", re.IGNORECASE)
_GLUE = frozenset(
    WORD.findall(
        "an and are as at be but by can do does for from has have how if in into is it its me my "
        "no not of on or our that the their then these they this those to up was we what when "
        "which why will with you your"
    )
)
"""An engine seldom makes these out of a strange word, and every sentence has some."""
_EVERYDAY = re.compile("(ing|ion)s?$")
"""A part that ends so, like `logging`, is a word that the engine can spell."""
_ENDING = re.compile("(ing|ie[sd]|e[sdr]?|s|y)$")


class Index(Struct, frozen=True):
    """All that takes time to work out, so that another process can do it."""

    names: Sequence[str] = ()
    """The best come first."""
    sounds: Sequence[str] = ()
    stems: frozenset[str] = frozenset()
    """Those of every name's parts."""
    identifiers: dict[str, list[str]] = {}
    files: dict[str, str] = {}
    """These have folders too. The keys of both are a name's letters and digits, in lower case."""

    @classmethod
    def of(cls, names: Sequence[str], files: Sequence[str] = ()) -> "Index":
        parts = [_parts(name) for name in names]
        sounds = ["".join(map(sound_of, each)) for each in parts]
        stems = frozenset(_stem(part) for each in parts for part in each)
        identifiers: dict[str, list[str]] = {}
        for name, each in zip(names, parts, strict=True):
            if len(each) > 1 and name.isidentifier():
                identifiers.setdefault("".join(each), []).append(name)
        spelled = {"".join(WORD.findall(name.lower())): name for name in reversed(files)}
        return cls(names, sounds, stems, identifiers, spelled)


class Names:
    def __init__(self, index: Index | None = None) -> None:
        index = index or Index()
        self._names, self._sounds, self._stems = index.names, index.sounds, index.stems
        self.identifiers, self._files = index.identifiers, index.files
        self._like = lru_cache(2000)(self._find_like)  # Each draft repeats most runs of the last.

    def __len__(self) -> int:
        return len(self._names)

    def identifier(self, letters: str, kind: str = "") -> str:
        """Of `TokenStream` and `token_stream`, the first is the class."""
        spellings = self.identifiers.get(letters, [""])
        return min(
            spellings, key=lambda it: bool(kind) and it[:1].isupper() != (kind in _CAPITALISED)
        )

    def file(self, letters: str) -> str:
        return self._files.get(letters, "")

    def suggest(self, text: str, own: Vocabulary) -> list[Suggestion]:
        """The user's `own` terms, and then names for the words that those make no claim on."""
        first = own.suggest(text)
        claimed = [*first, *own.replacements_in(text)]
        found = [
            (-alike, Suggestion(name, start, end))
            for start, end in (_runs(text) if self._names else ())
            if not any(start < each.end and each.start < end for each in claimed)
            for name, alike in self._fitting(text, start, end)[:1]
        ]
        return first + [suggestion for _, suggestion in sorted(found)[:MOST_SUGGESTED]]

    def _fitting(self, text: str, start: int, end: int) -> list[tuple[str, float]]:
        """The names for one run of words, the nearest first, and of equals the best."""
        heard = text[start:end]
        words = [word for word in WORD.findall(heard.lower()) if word not in _MARKS]
        if not (near := self._like("".join(map(sound_of, words)))):
            return []
        before = text[max(0, start - 10) : start]
        kind = None if _ANY_BEFORE.search(before) else _CODE_AFTER.match(text, end)
        is_file = bool(_DOT.search(heard))
        is_code = bool(kind or is_file or _CODE_BEFORE.search(before) or " underscore " in heard)
        is_code = is_code or _is_written_as_a_name(text, start, end)
        is_guessed = end - start >= SHORTEST_CAPITALISED and looks_like_a_name(
            text, start, start + 1
        )
        fitting = [
            (name, alike)
            for name, alike in near
            if ("." in name) == is_file and self._fits(words, name, is_code, is_guessed)
        ]
        if kind:  # Of `TokenStream` and `token_stream`, the first is the class.
            fitting.sort(key=lambda each: each[0][0].isupper() != (kind[1].lower() in _CAPITALISED))
        return [] if heard in dict(near) else sorted(fitting, key=lambda each: -each[1])

    def _fits(self, words: list[str], name: str, is_code: bool, is_guessed: bool) -> bool:
        wrong, parts = _differing(words, _parts(name))
        heard, named = "".join(wrong), "".join(parts)
        if heard == named:
            return is_code and len(_parts(name)) > 1
        if not heard or not named or not _GLUE.isdisjoint(wrong) or wrong[0] == "a":
            return False
        sounds = "".join(map(sound_of, wrong)), "".join(map(sound_of, parts))
        if "." not in name and self._stems.issuperset(map(_stem, wrong)):
            return False  # These are words of the project's own, so they were heard right.
        if is_code or (is_guessed and wrong[0] == words[0]):
            return fuzz.ratio(*sounds) >= LEAST_ALIKE_IN_CODE
        return (
            len(parts) == 1
            and min(map(len, sounds)) >= SHORTEST_PART
            and fuzz.ratio(*sounds) >= LEAST_ALIKE
            and not (_stem(heard) in named or _stem(named) in heard or _EVERYDAY.search(named))
        )

    def _find_like(self, sound: str) -> list[tuple[str, float]]:
        nearest = process.extract(sound, self._sounds, scorer=fuzz.ratio, score_cutoff=LEAST_ALIKE)
        return [(self._names[at], alike) for _, alike, at in nearest]


def _runs(text: str) -> Iterator[tuple[int, int]]:
    """Yield the bounds of each few words that no punctuation divides."""
    words = [word for word in WORD.finditer(text) if word[0].lower() not in _MARKS]
    for at, first in enumerate(words):
        for last in words[at : at + LONGEST_RUN + 1]:  # A file has its extension too.
            if re.search(r"[^\w\s] ", text[first.start() : last.end()]):
                break
            yield first.start(), last.end()


def _is_written_as_a_name(text: str, start: int, end: int) -> bool:
    """The engine gives capitals in mid-sentence to a name whose spelling it had to guess."""
    words = text[start:end].split()
    is_capitalised = all(word[0].isupper() and not word.isupper() for word in words)
    is_long = end - start >= SHORTEST_CAPITALISED
    return is_capitalised and is_long and looks_like_a_name(text, start, start + 1)


def _differing(words: list[str], parts: list[str]) -> tuple[list[str], list[str]]:
    """What is left of each, without the words that both start or end with."""
    while words and parts and words[0] == parts[0]:
        words, parts = words[1:], parts[1:]
    while words and parts and words[-1] == parts[-1]:
        words, parts = words[:-1], parts[:-1]
    return words, parts


def _parts(name: str) -> list[str]:
    return [part.lower() for part in PART.findall(name)]


def _stem(word: str) -> str:
    return _ENDING.sub("", word) or word
