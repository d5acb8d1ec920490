"""Shape heard words into identifiers and spellings."""

import re
from collections.abc import Callable

from yazses.text.grammar import Grammar
from yazses.text.words import Words, longest, plain

CASES: dict[str, Callable[[Words], str]] = {
    "snake_case": "_".join,
    "kebab_case": "-".join,
    "constant_case": lambda words: "_".join(words).upper(),
    "pascal_case": lambda words: "".join(map(str.capitalize, words)),
    "camel_case": lambda words: "".join([*words[:1], *map(str.capitalize, words[1:])]),
}


def identifier(case: str, text: str) -> str:
    """The engine may already have run the words together, as in `getUser`."""
    return CASES[case](plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)))


def spelled(text: str, grammar: Grammar) -> str:
    """Return "" unless every word is a letter, number or symbol, as "spell check it" is prose."""
    names = grammar.tables["symbols"] | grammar.tables["letters"]
    if re.fullmatch(r"[A-Z0-9]+\.?", text):  # The engine ran the letters together.
        text = " ".join(text)
    words, result, upper = grammar.normal(text), "", False
    while words:
        character, used = longest(names, words) or (words[0], 0)
        if not used and len(character) > 1 and not character.isdecimal():
            return ""
        if character != "upper":
            result += character.upper() if upper else character.strip() or character
        words, upper = words[used or 1 :], character == "upper"
    return result
