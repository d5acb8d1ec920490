"""Find what "correct Mondays to Tuesdays" changes in the last dictation."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from msgspec import Struct
from rapidfuzz import fuzz

from yazses.phonetics import sound_of
from yazses.text import formatters
from yazses.text.words import Words, plain
from yazses.text.writing import english
from yazses.text.writing.stages import Writer
from yazses.text.writing.tokens import squeezed

LEAST_ALIKE = 80
"""Out of 100. The engine may hear the same word in two ways."""
LONGEST_PART = 8
LONGEST_SEARCHED = 2000
_WORD = re.compile(r"[^\W_]+(?:[-'’._/][^\W_]+)*")


class Correction(Struct, frozen=True):
    text: str
    """The whole dictation, corrected."""
    entry: str
    """The change as a line of the vocabulary. It is empty if nothing has changed."""


class Match(NamedTuple):
    """The greatest is the best: the most alike, then the longest, then the last."""

    alike: float
    length: int
    start: int
    end: int
    right: str


def correction(said: str, text: str, writer: Writer) -> Correction | None:
    """`said` is what followed "correct"."""
    best = max(_matches(said, text, writer), default=None)
    if not best or best.alike < LEAST_ALIKE:
        return None
    before, old, after = text[: best.start], text[best.start : best.end], text[best.end :]
    new = entered = _written(best.right, writer)
    if old.istitle() and new.isalpha() and new.islower() and _is_capitalised(before, best.right):
        new = new.capitalize()
    return Correction(before + new + after, f"{old} -> {entered}" * (new != old))


def _matches(said: str, text: str, writer: Writer) -> Iterator[Match]:
    words = [*_WORD.finditer(text, max(0, len(text) - LONGEST_SEARCHED))]
    for wrong, right in _halves(said, writer):
        for form, (at, first) in product({wrong, writer.prose(wrong)}, enumerate(words)):
            for last in words[at : at + len(wrong.split()) + 2]:
                alike = _likeness(form, text[first.start() : last.end()])
                yield Match(alike, len(wrong), first.start(), last.end(), right)


def _halves(said: str, writer: Writer) -> Iterator[tuple[str, str]]:
    """Either half may itself hold a "to"."""
    words = said.rstrip(".?!").split()
    for at, word in enumerate(words[1:-1][:LONGEST_PART], 1):
        if plain(word) in writer.tables.grammar.tables["instead"]:
            wrong, right = (" ".join(it).strip(',."“”') for it in (words[:at], words[at + 1 :]))
            if right and (_letters(right, writer) or _could_replace(plain(right), plain(wrong))):
                yield wrong, right


def _could_replace(right: Words, wrong: Words) -> bool:
    """It could not in "correct it to match the docs", which is an instruction."""
    grammar_words = english.DETERMINERS | english.AUXILIARIES
    adds_grammar = not grammar_words.isdisjoint(set(right[1:]) - set(wrong))
    return len(right) <= LONGEST_PART and not (adds_grammar and len(right) > len(wrong))


def _likeness(said: str, typed: str) -> float:
    if squeezed(said) == squeezed(typed):
        return 101
    sounds = ("".join(map(sound_of, plain(each))) for each in (said, typed))
    return fuzz.ratio(*sounds) if len(typed) > 3 else 0


def _letters(said: str, writer: Writer) -> str:
    words = plain(said)
    command = writer.tables.grammar.match(said)
    if command and command.verb == "spell":
        return formatters.spelled(command.text, writer.tables.grammar)
    is_spelled = len(words) > 2 or len("".join(words)) == len(words) == 2
    if is_spelled and words[0].isalpha() and not any(map(str.isdecimal, words)):
        return formatters.spelled(said, writer.tables.grammar)
    return ""


def _written(said: str, writer: Writer) -> str:
    letters = _letters(said, writer)
    return writer.tables.terms.get(letters, letters) or writer.prose(said).replace("\n", " ")


def _is_capitalised(before: str, said: str) -> bool:
    """The old word's capital stays if it began a sentence, or if the new one was only spelled."""
    return before.strip()[-1:] in ".?!" or len(plain(said)) > 1
