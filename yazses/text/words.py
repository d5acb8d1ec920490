"""Words as commands are matched: with case, punctuation and the spelling of numbers set aside."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import TypeVar

from text_to_num import alpha2digit

T = TypeVar("T")
Words = tuple[str, ...]

WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
LONGEST_ENTRY = 4
NUMBER_LANGUAGES = ("en", "de", "es", "fr", "it", "nl", "pt")


def plain(text: str) -> Words:
    words = WORD.findall(unicodedata.normalize("NFKC", text).lower())
    return tuple(word.replace("'", "").replace("’", "") for word in words)


def with_digits(words: Words, languages: Sequence[str]) -> Words:
    text = " ".join(words)
    for language in languages:
        if language in NUMBER_LANGUAGES:
            text = alpha2digit(text, language, 0)
    return plain(text)


def longest(table: Mapping[Words, T], words: Sequence[str]) -> tuple[T, int] | None:
    """The entry for the most words at the start of `words`, and how many those are."""
    for length in range(min(len(words), LONGEST_ENTRY), 0, -1):
        if (start := tuple(words[:length])) in table:
            return table[start], length
    return None
