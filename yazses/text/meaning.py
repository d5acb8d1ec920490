"""Decide whether a dictation is a command, a shell line or prose. In doubt it is prose."""

import re

from yazses.text import formatters
from yazses.text.grammar import Command
from yazses.text.situation import Mode, Situation
from yazses.text.words import WORD, plain
from yazses.text.writing import english, shell

LONGEST_IDENTIFIER = 6
_IN_A_CLAUSE = english.ARTICLES | english.SUBJECTS
_OPINIONS = english.words("better easier fine preferred here everywhere please")
_WHO_PRESSES = (
    english.SUBJECTS | english.AUXILIARIES | english.words("you to and or not who users people")
)


def without_closing_phrase(dictation: str, at: Situation) -> tuple[str, bool]:
    """Return the rest, and whether the dictation ended with the phrase."""
    closing = plain(at.rules.closing_phrase)
    if at.mode is not Mode.EITHER or not closing or plain(dictation)[-len(closing) :] != closing:
        return dictation, False
    if not (starts := [word.start() for word in WORD.finditer(dictation)][-len(closing) :]):
        return dictation, False
    before = dictation[: starts[0]].rstrip()
    is_described = before.rpartition(" ")[2].lower() in _WHO_PRESSES  # "…when I press enter."
    if is_described and at.rules.grammar.match(at.rules.closing_phrase):
        return dictation, False
    before, mark = before.rstrip(" ,;:-"), dictation[-1]
    return before + mark * (before[-1:].isalnum() and mark in ".?!"), True


def command_in(dictation: str, at: Situation) -> Command | None:
    if at.mode is Mode.TEXT_ONLY:
        return None
    grammar, said = at.rules.grammar, at.writer.without_hesitations(dictation)
    command = grammar.match(dictation) or grammar.match(said) or grammar.match_several(said)
    is_prose = command and at.mode is Mode.EITHER and _only_starts_like(command, said, at)
    return None if is_prose else command


def may_lead(start: str, at: Situation) -> bool:
    """Whether a long dictation with this start could turn out to be a command."""
    return at.rules.grammar.may_lead(at.writer.without_hesitations(start))


def is_shell_line(said: str, at: Situation, line_so_far: str) -> bool:
    """Inside a quotation that we have opened, the user is writing a message."""
    is_prompt = (
        at.target.kind == "shell" and at.rules.shell_lines and line_so_far.count('"') % 2 == 0
    )
    return is_prompt and not shell.is_sentence(
        at.writer.tables, at.writer.without_hesitations(said)
    )


def text_of(said: str, at: Situation, line_so_far: str) -> str:
    return (
        at.writer.shell_line(said)
        if is_shell_line(said, at, line_so_far)
        else at.writer.prose(said)
    )


def formatted(command: Command, at: Situation) -> str:
    """Return the text that a command types, or nothing if it is no such command."""
    match command.verb:
        case "literal" | "literal_text":
            return command.text
        case "spell":
            return formatters.spelled(command.text, at.rules.grammar)
        case "shell":
            return at.writer.shell_line(command.text)
        case verb if verb in formatters.CASES:
            return formatters.identifier(verb, at.writer.without_hesitations(command.text))
    return ""


def filled(template: str, command: Command, at: Situation) -> str:
    """Put what was said for a user's slot into their text."""
    words = at.writer.prose(command.text).removesuffix(".")
    return re.sub(
        "{(words|count)}", lambda it: words if it[1] == "words" else str(command.count), template
    )


def _only_starts_like(command: Command, said: str, at: Situation) -> bool:
    """ "Shell scripts are slow" and "Snake case is the convention" are sentences."""
    if command.verb == "shell":
        is_set_off = said.removesuffix(command.text).rstrip()[-1:] in ",:."
        is_built_in = plain(said)[:1] == ("shell",)
        return (
            is_built_in
            and not is_set_off
            and shell.is_sentence(at.writer.tables, command.text, after_shell=True)
        )
    if command.verb not in formatters.CASES or plain(said)[1:2] != ("case",):
        return False
    words = plain(command.text)
    small = [word for word in words if word in english.SMALL_WORDS]
    has_a_clause = not _IN_A_CLAUSE.isdisjoint(words[:-1]) or not _OPINIONS.isdisjoint(words[1:])
    has_a_verb = not english.AUXILIARIES.isdisjoint(words[1:]) and len(words) > 3
    is_long = len(small) > 2 or len(words) > LONGEST_IDENTIFIER
    return has_a_clause or has_a_verb or is_long or said.endswith("?")
