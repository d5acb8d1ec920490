"""Shape heard words into identifiers, spellings and shell fragments."""

import re
from collections.abc import Callable

from yazses.text.grammar import Grammar
from yazses.text.words import Words, longest, plain, scan

CASES: dict[str, Callable[[Words], str]] = {
    "snake_case": "_".join,
    "kebab_case": "-".join,
    "constant_case": lambda words: "_".join(words).upper(),
    "pascal_case": lambda words: "".join(map(str.capitalize, words)),
    "camel_case": lambda words: "".join([*words[:1], *map(str.capitalize, words[1:])]),
}
_SENTENCE_MARKS = re.compile(r"(?<=[^\s./])[.,!?]+(?=\s|$)")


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


def shell_fragment(text: str, grammar: Grammar) -> str:
    programs = grammar.tables["programs"]
    text = _SENTENCE_MARKS.sub("", text.lower()).replace("- -", "--")
    text = re.sub(r"(?<=\w)--(?=\w)", " --", text)
    written = [part for word in text.split() for part in _unglued(word, grammar)]
    if first := longest(programs, written):
        written[: first[1]] = [first[0]]

    parts = list(scan(grammar.tables["symbols"], written))
    line, after_word = "", False
    for at, (part, is_symbol) in enumerate(parts):
        current = line.rpartition(" ")[2]
        following = parts[at + 1][0] if at + 1 < len(parts) else ""
        if not is_symbol:
            part = f" {part}" if after_word else part
        elif part == " -" and current.startswith("--") and len(following) > 2:
            part = "-"  # --dry-run
        elif part == "/" and (re.fullmatch(r"-[\w-]+", current) or (current,) in programs):
            part = " /"
        elif part == "." and not following:
            part = " ."
        elif current.endswith(("/", "=")) and part.strip() in ("*", "..", "~", "$"):
            part = part.lstrip()
        line += part
        ends_a_word = part == " *" and following != "."
        after_word = ends_a_word or not (is_symbol or part.strip() in ("-", "--"))
    return " ".join(line.split())


def _unglued(word: str, grammar: Grammar) -> list[str]:
    """The engine writes "rm dash rf" as `rm-rf`."""
    program, _, flags = word.partition("-")
    glued = (program,) in grammar.tables["programs"] and 0 < len(flags) <= 3
    return [program, f"-{flags}"] if glued else [word]
