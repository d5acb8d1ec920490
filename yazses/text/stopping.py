"""Find "stop listening", which ends continuous dictation even where other commands are off."""

import re

from yazses.text.grammar import LONGEST_COMMAND, Grammar

_CLAUSE_END = re.compile(r"[.!?,;。！？]+\s*")


def before_the_stop(dictation: str, grammar: Grammar) -> str | None:
    """Return the words before the phrase if it is the last clause, and otherwise None."""
    starts = [0, *(found.end() for found in _CLAUSE_END.finditer(dictation))]
    for start in starts[-LONGEST_COMMAND:]:
        if (command := grammar.match(dictation[start:])) and command.verb == "stop_listening":
            return dictation[:start].rstrip(" ,;")
    return None
