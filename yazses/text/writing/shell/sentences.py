"""A sentence has small words such as "the" and "should". A command has a program and symbols."""

import re
from itertools import pairwise

from yazses.text.words import longest, plain
from yazses.text.writing.english import ARTICLES, is_plural
from yazses.text.writing.shell.known import LONGEST_PROGRAM
from yazses.text.writing.tables import Tables

_QUOTATION = re.compile(r'\bquote\b|"', re.IGNORECASE)
_WRITTEN_SYMBOL = re.compile(r"(^|\s)--?[a-zA-Z]|\w[/=]\w|[|~*]")


def is_sentence(tables: Tables, text: str, *, after_shell: bool = False) -> bool:
    """With `after_shell`, the word "shell" came first, and may be the start of the sentence."""
    said, listed = plain(_QUOTATION.split(text)[0]), tables.grammar.tables
    small = sum((word,) in listed["prose"] for word in said[1:] if len(word) > 1)
    small += 2 * sum(word in ARTICLES and len(after) > 2 for word, after in pairwise(said[1:]))
    symbols = sum(bool(longest(listed["symbols"], said[at : at + 2])) for at in range(len(said)))
    symbols += len(_WRITTEN_SYMBOL.findall(text))
    is_about_shells = after_shell and ("shell", *said[:1]) in tables.plain
    if any("".join(said[:end]) in tables.programs for end in range(1, LONGEST_PROGRAM + 1)):
        return not symbols and said[0] != "echo" and small + is_about_shells >= 2
    small += len(said) > 1 and said[:1] in listed["prose"]
    first = "".join(said[:1])
    small += after_shell and len(first) > 4 and (is_plural(first) or first.endswith("ed"))
    return is_about_shells or small > symbols or text.endswith("?")
