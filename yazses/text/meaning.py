"""Decide whether a dictation is a command, a shell line or prose. In doubt it is prose."""

import re

from yazses.text import formatters
from yazses.text.grammar import Command
from yazses.text.situation import Mode, Situation
from yazses.text.words import WORD, plain
from yazses.text.writing import english, shell
from yazses.text.writing.identifiers import LONGEST_NAME, is_about_cases

_IN_A_CLAUSE = english.ARTICLES | english.SUBJECTS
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
    if (command := command_in(dictation, at)) and command.verb in ("literal", "literal_text"):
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
    if (
        not command
        and at.target.kind == "shell"
        and (line := shell.after_shell(at.writer.tables, said))
    ):
        command = None if shell.is_sentence(at.writer.tables, line) else Command("shell", line)
    is_prose = command and at.mode is Mode.EITHER and _only_starts_like(command, said, at)
    return None if is_prose else command


def may_lead(start: str, at: Situation) -> bool:
    """Whether a long dictation with this start could turn out to be a command."""
    return at.rules.grammar.may_lead(at.writer.without_hesitations(start))


def is_shell_line(said: str, at: Situation, line_so_far: str) -> bool:
    """Inside a quotation that we have opened, the user is writing a message."""
    if at.target.kind != "shell" or not at.rules.shell_lines or line_so_far.count('"') % 2:
        return False
    return not shell.is_sentence(at.writer.tables, at.writer.without_hesitations(said))


def text_of(said: str, at: Situation, line_so_far: str) -> str:
    write = at.writer.shell_line if is_shell_line(said, at, line_so_far) else at.writer.prose
    return write(said)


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
    slots = {"words": at.writer.prose(command.text).removesuffix("."), "count": str(command.count)}
    return re.sub("{(words|count)}", lambda slot: slots[slot[1]], template)


def _only_starts_like(command: Command, said: str, at: Situation) -> bool:
    """It may be a sentence, such as "Shell scripts are slow" or "Snake case is the convention"."""
    start, is_set_off = plain(said)[:2], said.removesuffix(command.text).rstrip()[-1:] in ",:."
    if command.verb == "literal":
        return start in at.writer.tables.plain and not is_set_off
    if command.verb == "shell" and start[:1] == ("shell",):
        return not is_set_off and shell.is_sentence(
            at.writer.tables, command.text, after_shell=True
        )
    if command.verb not in formatters.CASES or start[1:] != ("case",):
        return False
    words = plain(command.text)
    has_a_clause = not _IN_A_CLAUSE.isdisjoint(words[:-1]) or said.endswith("?")
    has_a_verb = not english.AUXILIARIES.isdisjoint(words[1:]) and len(words) > 3
    small = sum(word in english.SMALL_WORDS for word in words)
    is_long = small > 2 or len(words) > LONGEST_NAME
    return has_a_clause or has_a_verb or is_long or is_about_cases(words)
