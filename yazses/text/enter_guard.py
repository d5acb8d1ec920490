"""Would this line destroy something if a shell ran it? The patterns are in `grammars/shell.txt`.

A pattern counts only where a shell would start a command, so prose that mentions one passes.
This catches mishearing and haste. It does not stop anyone who sets out to disguise a command.
"""

import re
import shlex
from collections.abc import Iterator

from yazses.text.grammar import Grammar

DEEPEST = 8
LONGEST_COMMAND = 200
"""The patterns see only this many words of a command, which keeps a long dictation cheap."""
_LONG_WORD = re.compile(r"(?<!\S)(\S{100})\S+(\S{100})")
"""Patterns see only a long word's ends, as their time can grow with its length squared."""
_OPERATOR = re.compile(r"[;&|()]+|\$")
_SUBSTITUTION = re.compile(r"`([^`]*)`|\$\(([^()]*)\)")


def is_destructive(line: str, grammar: Grammar, depth: int = 0) -> bool:
    if depth > DEEPEST:
        return True
    line = re.sub(r"(?<=\w)[.!?]+\s*$", "", line.strip())  # Drop the engine's full stop.
    if not re.match(r"[A-Z][a-z']*[ ,]", line):  # In prose, backticks are only quotation marks.
        inner = (one or other for one, other in _SUBSTITUTION.findall(line))
        if any(is_destructive(each, grammar, depth + 1) for each in inner):
            return True
    for command in _commands(_split(line)):
        short = _LONG_WORD.sub(r"\1\2", command)
        if any(pattern.match(short) for pattern in grammar.patterns["destructive"].values()):
            return True
        for wrapper in grammar.patterns["wrappers"].values():
            wrapped = wrapper.match(command)
            if wrapped and is_destructive(command[wrapped.end() :], grammar, depth + 1):
                return True
    return False


def _commands(words: list[str]) -> Iterator[str]:
    """Each command with the rest of its pipeline, and without its program's folder."""
    starts = [at for at in range(len(words)) if not at or _OPERATOR.fullmatch(words[at - 1])]
    for start in starts:
        program, *rest = words[start : start + LONGEST_COMMAND]
        ends = (at for at, word in enumerate(rest) if word in (";", "&&", "||", "&", ")"))
        name = program if "=" in program or " " in program else program.rpartition("/")[2]
        yield " ".join([name, *rest[: next(ends, None)]]).replace("$ (", "$(")


def _split(line: str) -> list[str]:
    def words(text: str) -> list[str]:
        lexer = shlex.shlex(text, posix=True, punctuation_chars=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        return list(lexer)

    try:
        return words(line)
    except ValueError:  # The line has an apostrophe, or a quotation that is left open.
        return words(re.sub(r"['\"\\]", "", line))
