"""Would Enter on this line destroy something? The rules are in `grammars/shell.txt`.

We find every command that the line would run, through brackets, pipes and programs that run other
programs, and judge each by its program, operands and flags. This catches mishearing and haste.
It does not stop anyone who sets out to disguise a command.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, takewhile

from msgspec import Struct
from msgspec.structs import replace

from yazses.actions import Kind
from yazses.text.grammar import Grammar
from yazses.text.shell_line import ShellCommand, TooDeepError, readings, split
from yazses.text.shell_rule import INPUT, Arguments, program_name
from yazses.text.words import plain

MOST_WORK_CHARACTERS = 200_000
"""The guard runs on the daemon's loop, so a line that needs more work than this is simply held."""
CALL_COST_CHARACTERS = 100
"""Each command counts for this much work, and one inside another for its length as well."""
MOST_STAGES = 8
"""A command is judged with this many of its neighbours on each side in a pipeline."""
LONGEST_COMMAND = 200
"""A user's regular expressions see only this many words, which keeps a long dictation cheap."""
_LONG_WORD = re.compile(r"(?<!\S)(\S{100})\S+(\S{100})")
"""They see only a long word's ends, as their time can grow with its length squared."""

_SHELL_ESCAPES = {
    "agent": re.compile(r"\A\s*!"),
    "editor": re.compile(r"(?m)^[ \t]*:(sil(ent)?!? )?[%.$0-9,'<>]*(r(ead)? ?|w(rite)? )?!"),
}
_EITHER_ESCAPE = re.compile(r"\A\s*:?!")
_SCRIPT = re.compile(r"[\s;&|<>]")
_SUBSTITUTION = ("$(", "<(", "`")
_BRACKETED_INPUT = re.compile(r"[][\w:-]*\(")
"""PowerShell hands a command what its brackets print, as in `iex (irm …)` and `iex(irm …)`."""
_CAPITALISED = re.compile(r"\s*(?:[A-Z][a-z'’]++(?!-[A-Z])|[AI]\b)")
"""A cmdlet such as `Remove-Item` has its capitals in a command too."""
_QUOTATION = re.compile(r"""(?<![a-z])(?:"[^"]*"|'[^']*'|`[^`]*`)""")
_FINAL_STOP = re.compile(r"(?<=\w)[.!?]+$")


class _Call(Struct, frozen=True):
    """A command that the line would run, and its surroundings."""

    words: Sequence[str]
    redirects: Sequence[tuple[str, str]] = ()
    inner: Sequence[ShellCommand] = ()
    feeders: Sequence[ShellCommand] = ()
    """The commands whose output it reads."""
    readers: Sequence[ShellCommand] = ()
    """The commands that read its output."""
    is_code: bool = False
    """Whether what it prints is run."""
    excused: bool = False
    """Whether our rules are set aside, because it is prose or the user has made an exception."""


def is_destructive(line: str, grammar: Grammar, kind: Kind = "unknown") -> bool:
    """`kind` is the kind of program that will read the line."""
    if escape := _SHELL_ESCAPES.get(kind, _EITHER_ESCAPE).search(line):
        line, kind = line[escape.end() :], "shell"
    elif kind in _SHELL_ESCAPES:
        return False
    capitalised = bool(_CAPITALISED.match(line))
    try:
        for commands in readings(line):
            calls = list(_calls(commands))
            if kind != "shell":
                calls = [
                    _allowing_for_prose(call, command.source, capitalised, grammar)
                    for call, command in zip(calls, commands, strict=True)
                ]
            if _any_destroys(calls, grammar):
                return True
    except TooDeepError:
        return True
    return False


def _allowing_for_prose(call: _Call, source: str, capitalised: bool, grammar: Grammar) -> _Call:
    """The engine may give a command a capital and a stop, so prose needs a word of prose too."""
    capitalised = capitalised or bool(_CAPITALISED.match(source))
    words = _QUOTATION.sub("", source).split()[1:]
    if words[-1:] in (["a"], ["a."]):  # At the end this is a name, and no article.
        words.pop()
    prose = grammar.tables["prose"]
    bare = (re.sub("['’]", "", word).rstrip(".,!?:").replace("I", "i", 1) for word in words)
    prose_words = sum((word,) in prose for word in bare)
    marks = sum(word[-1] in ".,?" and word[-2:-1].isalpha() for word in words)
    if prose_words and (capitalised or prose_words + marks >= 3):
        return replace(call, inner=(), excused=True)
    # In a sentence, backticks are only quotation marks.
    return replace(call, inner=()) if capitalised and "`" in source else call


def _any_destroys(calls: list[_Call], grammar: Grammar) -> bool:
    work = CALL_COST_CHARACTERS * len(calls)
    while calls and work <= MOST_WORK_CHARACTERS:
        call = calls.pop()
        if _matches_own("destructive", call, grammar):
            return True
        if _matches_own("destructive off", call, grammar):
            call = replace(call, excused=True)
        arguments = Arguments(call.words, call.redirects, is_fed=bool(call.feeders))
        if not call.excused and _breaks_a_rule(call, arguments, grammar):
            return True
        for inner in chain(_run_by(call, arguments, grammar), _code_for(call, arguments, grammar)):
            calls.append(inner)
            work += CALL_COST_CHARACTERS + len(" ".join(inner.words))
            if work > MOST_WORK_CHARACTERS:
                break
    return bool(calls)


def _breaks_a_rule(call: _Call, arguments: Arguments, grammar: Grammar) -> bool:
    if call.is_code and plain(arguments.program) in grammar.tables["downloaders"]:
        return True
    rules = grammar.shell_rules
    return rules["hold"].match(arguments) and not rules["send"].excuse(arguments)


def _run_by(call: _Call, arguments: Arguments, grammar: Grammar) -> Iterator[_Call]:
    """Yield the commands in this one's brackets, and those that it is told to run."""
    for inner in _calls(call.inner):
        yield replace(inner, is_code=call.is_code)
    for words in _wrapped(call, arguments, grammar):
        yield replace(call, words=words, inner=())
        for inner in _script(words) if _SCRIPT.search(words[0]) else ():
            yield replace(
                inner,
                feeders=inner.feeders or call.feeders,
                readers=inner.readers or call.readers,
                is_code=call.is_code,
                excused=call.excused,
            )


def _code_for(call: _Call, arguments: Arguments, grammar: Grammar) -> Iterator[_Call]:
    """Follow output that is run: that of `curl` in `curl … | sh` and in `eval "$(curl …)"`."""
    if call.excused:
        return
    if call.words[0].startswith(_SUBSTITUTION):
        for inner in _calls(split(call.words[0])[0].inner):
            yield replace(inner, is_code=True)
    rules = grammar.shell_rules["runs"].about(arguments)
    if call.feeders and any(rule.ending == INPUT and rule.matches(arguments) for rule in rules):
        *feeders, _ = _calls([*call.feeders, ShellCommand(list(call.words), piped=True)])
        yield from (replace(feeder, feeders=(), is_code=True) for feeder in feeders)
    if call.is_code:  # It may print its arguments, as `echo` does.
        for at in arguments.operands_from([1]):
            yield from _script(call.words[at:])


def _wrapped(call: _Call, arguments: Arguments, grammar: Grammar) -> Iterator[list[str]]:
    for wrapper in grammar.patterns["wrappers"].values():
        for text in _spellings(call.words):
            if (found := wrapper.match(text)) and (rest := text[found.end() :].strip()):
                yield [rest]
                break
    for rule in grammar.shell_rules["runs"].about(arguments):
        for words in rule.commands(arguments):
            if _matches_own("wrappers off", call, grammar):
                return
            yield words


def _script(words: Sequence[str]) -> Iterator[_Call]:
    return chain.from_iterable(map(_calls, readings(" ".join(words))))


def _calls(commands: Sequence[ShellCommand]) -> Iterator[_Call]:
    first = 0
    for at, command in enumerate(commands):
        first = max(first, at - MOST_STAGES) if command.piped else at
        given = [
            ShellCommand([":", target], inner=command.inner)
            for operator, target in command.redirects
            if operator in ("<", "<<<")
        ]
        if command.inner and any(map(_BRACKETED_INPUT.match, command.words)):
            given.append(ShellCommand([":"], inner=command.inner))
        readers = takewhile(lambda each: each.piped, commands[at + 1 : at + 1 + MOST_STAGES])
        yield _Call(
            command.words or [":"],  # A shell takes a bare `> file` for `: > file`.
            command.redirects,
            command.inner,
            [*commands[first:at], *given[-1:]],
            list(readers),
        )


def _matches_own(section: str, call: _Call, grammar: Grammar) -> bool:
    """Try the user's regular expressions on the command and the rest of its pipeline."""
    if not (patterns := grammar.patterns[section].values()):
        return False
    words = [*call.words, *(word for redirect in call.redirects for word in redirect)]
    for reader in call.readers:
        words += ["|", *reader.words]
    texts = [_LONG_WORD.sub(r"\1\2", text) for text in _spellings(words[:LONGEST_COMMAND])]
    return any(pattern.match(text) for pattern in patterns for text in texts)


def _spellings(words: Sequence[str]) -> list[str]:
    """Return the command with its program named in each way that a user's rule may name it."""
    name = program_name(words[0])
    programs = dict.fromkeys([name, words[0], f"./{name}"])
    return [_FINAL_STOP.sub("", " ".join([program, *words[1:]])) for program in programs]
