"""Find what "correct Mondays to Tuesdays" changes in the last dictation."""

import re
from collections.abc import Iterator

from msgspec import Struct
from rapidfuzz import fuzz

from yazses.text import formatters
from yazses.text.vocabulary import sound_of
from yazses.text.words import plain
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


def correction(said: str, text: str, writer: Writer) -> Correction | None:
    """`said` is what followed "correct". Of equally good matches, the last one is changed."""
    words = [*_WORD.finditer(text, max(0, len(text) - LONGEST_SEARCHED))]
    matches = (
        (
            _likeness(form, text[first.start() : last.end()]),
            len(wrong),
            first.start(),
            last.end(),
            right,
        )
        for wrong, right in _halves(said, writer)
        for form in {wrong, writer.prose(wrong)}
        for at, first in enumerate(words)
        for last in words[at : at + len(wrong.split()) + 2]
    )
    alike, _, start, end, right = max(matches, default=(0, 0, 0, 0, ""))
    if alike < LEAST_ALIKE:
        return None
    old, new = text[start:end], _written(right, writer)
    entry = f"{old} -> {new}"
    if old.istitle() and new.isalpha() and new.islower() and _is_capitalised(text[:start], right):
        new = new.capitalize()
    return Correction(text[:start] + new + text[end:], entry)


def _halves(said: str, writer: Writer) -> Iterator[tuple[str, str]]:
    """Either half may itself hold a "to". "Correct it to match the docs" is an instruction."""
    words = said.rstrip(".?!").split()
    for at, word in enumerate(words[1:-1][:LONGEST_PART], 1):
        wrong, right = (" ".join(part).strip(',."“”') for part in (words[:at], words[at + 1 :]))
        is_referring = plain(wrong) in (("it",), ("this",), ("that",), ("them",))
        is_instruction = (
            is_referring or plain(wrong)[:1] == ("the",)
        ) and not english.DETERMINERS.isdisjoint(plain(right)[1:])
        is_short = len(words) - at <= LONGEST_PART or _letters(right, writer)
        if (
            plain(word) in writer.tables.grammar.tables["instead"]
            and is_short
            and right
            and not is_instruction
        ):
            yield wrong, right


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
    is_spelled = len(words) > 2 or (len(words) == 2 and len("".join(words)) == 2)
    return (
        formatters.spelled(said, writer.tables.grammar)
        if is_spelled and words[0].isalpha() and not any(map(str.isdecimal, words))
        else ""
    )


def _written(said: str, writer: Writer) -> str:
    letters = _letters(said, writer)
    return writer.tables.terms.get(letters, letters) or writer.prose(said).replace("\n", " ")


def _is_capitalised(before: str, said: str) -> bool:
    """The old word's capital stays if it began a sentence, or if the new one was only spelled."""
    return before.strip()[-1:] in ".?!" or len(plain(said)) > 1
