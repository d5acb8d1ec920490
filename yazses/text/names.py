"""Say where a repository's names may have been said.

Nobody chose these names, and most are made of everyday words: `run_tests` sounds just like "run
tests". Sound cannot tell the two apart, so plain words stay plain. A name is suggested only

- for words that the sentence marks as code, as in "the run tests function" or "main dot py", or
- for a word that sounds like a part of it but is another word, as in "pie test" for `pytest`.

The engine then weighs each suggestion against the sound, as it does the user's own terms.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from rapidfuzz import fuzz, process

from yazses.text.vocabulary import LONGEST_RUN, WORD, Suggestion, Vocabulary, sound_of

PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
MOST_SUGGESTED = 8
LEAST_ALIKE = 80
"""Out of 100, for the whole name."""
LEAST_ALIKE_PART = 75
"""Out of 100, for what is left when the words that were heard right are taken away."""
SHORTEST_PART = 4
"""Fewer sounds than this resemble some everyday word by chance."""

_KINDS = "function|method|class|variable|constant|parameter|argument|attribute|module|fixture|hook"
_CODE_BEFORE = re.compile(rf"\b({_KINDS}|calls?|called|named|rename|import) $", re.IGNORECASE)
_CODE_AFTER = re.compile(rf" ({_KINDS})\b", re.IGNORECASE)
_CLASS = re.compile(r"\bclass\b", re.IGNORECASE)
_MARKS = ("dot", "underscore")
_DOT = re.compile(r"\w\.\w| dot ", re.IGNORECASE)
_ENDING = re.compile("(ing|ie[sd]|e[sdr]?|s|y)$")


class Names:
    def __init__(self, sounds: Mapping[str, str] = {}) -> None:
        """`sounds` has the `sound_of` each name, and the best names come first."""
        self._names, self._sounds = list(sounds), list(sounds.values())
        self._like = lru_cache(2000)(self._find_like)  # Each draft repeats most runs of the last.

    def __len__(self) -> int:
        return len(self._names)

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
        cue = _CODE_AFTER.match(text, end) or _CODE_BEFORE.search(text, max(0, start - 12), start)
        is_file = bool(_DOT.search(heard))
        is_code = bool(cue) or is_file or " underscore " in heard or _is_capitalised(heard)
        is_class = bool(cue and _CLASS.search(cue[0]))
        fitting = [
            (name, alike)
            for name, alike in near
            if ("." in name) == is_file and _fits(words, name, is_code)
        ]
        return sorted(
            fitting, key=lambda each: (-each[1], bool(cue) and each[0].islower() == is_class)
        )

    def _find_like(self, sound: str) -> list[tuple[str, float]]:
        nearest = process.extract(sound, self._sounds, scorer=fuzz.ratio, score_cutoff=LEAST_ALIKE)
        return [(self._names[at], alike) for _, alike, at in nearest]


def sounds_of(names: list[str]) -> dict[str, str]:
    """Each part is sounded alone, as each heard word is."""
    return {name: "".join(map(sound_of, _parts(name))) for name in names}


def _runs(text: str) -> Iterator[tuple[int, int]]:
    """Yield the bounds of each few words that no punctuation divides."""
    words = [word for word in WORD.finditer(text) if word[0].lower() not in _MARKS]
    for at, first in enumerate(words):
        for last in words[at : at + LONGEST_RUN + 1]:
            if re.search(r"[^\w\s] ", text[first.start() : last.end()]):
                break
            yield first.start(), last.end()


def _fits(words: list[str], name: str, is_code: bool) -> bool:
    heard, named = _differing(words, _parts(name))
    if heard == named:
        return is_code and len(_parts(name)) > 1
    if not heard or not named:
        return False
    sounds = sound_of(heard), sound_of(named)
    is_another_word = _ENDING.sub("", heard) not in named and _ENDING.sub("", named) not in heard
    if not is_code and not (is_another_word and min(map(len, sounds)) >= SHORTEST_PART):
        return False
    return fuzz.ratio(*sounds) >= LEAST_ALIKE_PART


def _differing(words: list[str], parts: list[str]) -> tuple[str, str]:
    """Join what is left of each, without the words that both start or end with."""
    while words and parts and words[0] == parts[0]:
        words, parts = words[1:], parts[1:]
    while words and parts and words[-1] == parts[-1]:
        words, parts = words[:-1], parts[:-1]
    return "".join(words), "".join(parts)


def _parts(name: str) -> list[str]:
    return [part.lower() for part in PART.findall(name)]


def _is_capitalised(heard: str) -> bool:
    """An engine that writes "Token Stream" or "TokenStream" has heard a name."""
    parts = PART.findall(heard)
    return len(parts) > 1 and all(part.istitle() and len(part) > 1 for part in parts)
