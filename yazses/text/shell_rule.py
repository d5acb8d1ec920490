"""A rule about shell commands, such as `git clean -f|--force unless -n`, and matching one.

The head of `grammars/shell.txt` explains how a rule is written. We do not know which of a program's
flags take a value, so the word after a flag is tried both as its value and as an operand.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from msgspec import Struct

COMMAND, INPUT, END, ANY_WORDS = "{command}", "{input}", "$", "..."
FED = "{fed}"
_CLUSTER = re.compile(r"-[A-Za-z]+")
_FLAG_WITH_TEXT = re.compile(r"(--[\w-]+)=(.*)|(-\w)(\S*\s.*)", re.DOTALL)
_PARAMETER = re.compile(r"(-[^()]+)\((\w{,40})\)")
_WINDOWS_PROGRAM = re.compile(r"(?:[^=]*[/\\])?([\w.-]+)\.(?:exe|com|cmd|bat)", re.IGNORECASE)
_SENTENCE_MARKS = ".,!?"


class Arguments:
    """A command's words, in the form in which rules are compared with them."""

    def __init__(
        self, words: Sequence[str], redirects: Iterable[tuple[str, str]] = (), is_fed: bool = False
    ) -> None:
        self.written = words
        self.words = [_folded(word) for word in words]
        self.program = program_name(self.words[0])
        end = self.words.index("--") + 1 if "--" in self.words else None
        self.flags = {flag for word in self.words[1:end] for flag in _flags_in(word)}
        self.flags.update(operator + _folded(target) for operator, target in redirects)
        if is_fed:
            self.flags.add(FED)

    def operands_from(self, starts: Iterable[int]) -> Iterator[int]:
        """Yield each place where the next operand may be, if reading goes on at one of `starts`."""
        reached = set(starts)
        for at in range(min(reached, default=len(self.words)), len(self.words)):
            if at not in reached:
                continue
            if not (word := self.words[at]).startswith("-"):
                yield at
            else:
                reached.update([at + 1] if "=" in word or word == "--" else [at + 1, at + 2])

    def last_operand(self) -> int:
        return max((at for at, word in enumerate(self.words) if word[:1] != "-"), default=0)


class Term(Struct, frozen=True):
    """The alternatives for one word."""

    exact: frozenset[str]
    globs: tuple[str, ...]

    def fits(self, word: str) -> bool:
        if word in self.exact:
            return True
        return bool(self.globs) and any(fnmatchcase(word, glob) for glob in self.globs)

    def fits_any(self, words: Iterable[str]) -> bool:
        return any(map(self.fits, words))


class ShellRule(Struct, frozen=True):
    program: Term
    operands: tuple[Term | None, ...]
    """None stands for any number of words."""
    flags: tuple[Term, ...]
    unless: tuple[Term, ...]
    ending: str
    """`COMMAND`, `INPUT`, `END` or nothing."""
    added: tuple[str, ...]
    """The words that the program adds to the command that it runs."""

    def matches(self, arguments: Arguments) -> bool:
        if not (ends := self._ends(arguments)):
            return False
        if self.ending in (END, INPUT) and max(ends) <= arguments.last_operand():
            return False
        has_flags = all(term.fits_any(arguments.flags) for term in self.flags)
        return has_flags and not self._excepts([*arguments.words[1:], *arguments.flags])

    def excuses(self, arguments: Arguments) -> bool:
        """A word after a flag may be its value or an operand. An exception assumes the worse."""
        given = sum(word[:1] != "-" for word in arguments.words[1:])
        has_more = self.ending == END and None not in self.operands and given > len(self.operands)
        return self.matches(arguments) and not has_more

    def commands(self, arguments: Arguments) -> Iterator[list[str]]:
        """Yield the words of each command that `{command}` may stand for."""
        if self.ending != COMMAND or not (starts := self._ends(arguments)):
            return
        if self.flags:
            flag, first, starts = self.flags[-1], min(starts), set()
            for at in range(first, len(arguments.words)):
                joined = _FLAG_WITH_TEXT.fullmatch(arguments.written[at])
                if joined and flag.fits(joined[1] or joined[3]):
                    yield [joined[2] or joined[4] or ""]
                elif flag.fits_any(_flags_in(arguments.words[at])):
                    starts.add(at + 1)
        for at in arguments.operands_from(starts):
            if self._excepts(arguments.words[1:at]):  # Later words belong to the inner command.
                return
            words = arguments.written[at:]
            yield [*words, *(word for word in self.added if word not in words)]

    def _excepts(self, words: Sequence[str]) -> bool:
        return any(term.fits_any(words) for term in self.unless)

    def _ends(self, arguments: Arguments) -> set[int]:
        """Return each place where the rule's operands may end, or none if they are not there."""
        words = arguments.words
        ends = {1} if self.program.fits(arguments.program) else set()
        for term in self.operands:
            if not ends:
                break
            if term is None:
                ends = set(range(min(ends), len(words) + 1))
            else:
                ends = {at + 1 for at in arguments.operands_from(ends) if term.fits(words[at])}
        return ends


class ShellRules:
    """The rules of one section, filed by program so that a command is tried against few."""

    def __init__(self) -> None:
        self._by_program: dict[str, set[ShellRule]] = {}

    def add(self, rule: ShellRule) -> None:
        for name in _file_under(rule):
            self._by_program.setdefault(name, set()).add(rule)

    def remove(self, rule: ShellRule) -> None:
        for name in _file_under(rule):
            if rule not in self._by_program.get(name, ()):
                raise ValueError("there is no such rule to turn off; copy it from shell.txt")
            self._by_program[name].remove(rule)

    def about(self, arguments: Arguments) -> list[ShellRule]:
        return [
            rule for name in {arguments.program, "*"} for rule in self._by_program.get(name, ())
        ]

    def match(self, arguments: Arguments) -> bool:
        return any(rule.matches(arguments) for rule in self.about(arguments))

    def excuse(self, arguments: Arguments) -> bool:
        return any(rule.excuses(arguments) for rule in self.about(arguments))


def _file_under(rule: ShellRule) -> Iterable[str]:
    return ["*"] if rule.program.globs else rule.program.exact


def parse(written: str) -> ShellRule:
    wanted, _, unwanted = " ".join(written.split()).partition(" unless ")
    if not wanted:
        raise ValueError("a rule starts with a program's name")
    program, *rest = wanted.split()
    end = next((at for at, word in enumerate(rest) if word in (COMMAND, INPUT, END)), len(rest))
    terms, (ending, *added) = rest[:end], rest[end:] or [""]
    if added and ending != COMMAND:
        raise ValueError(f"only `unless` may follow {ending}")
    operands = [term for term in terms if not _is_flag(term)]
    return ShellRule(
        _term("|".join(map(program_name, program.split("|")))),
        tuple(None if term == ANY_WORDS else _term(term) for term in operands),
        tuple(_term(term) for term in terms if _is_flag(term)),
        tuple(map(_term, unwanted.split())),
        ending,
        tuple(added),
    )


def program_name(word: str) -> str:
    """Drop the program's folder and `.exe`, cmd's `@`, and the `!` that hands a line to a shell."""
    word = re.sub(r"\A(:?!|@)(?=.)", "", word)
    if program := _WINDOWS_PROGRAM.fullmatch(word):
        return program[1]
    return word if re.search(r"[=\s(]", word) else re.split(r"[/\\]", word)[-1]


def _is_flag(term: str) -> bool:
    return term[0] in "->" or term == FED


def _term(written: str) -> Term:
    choices = [form for choice in written.split("|") for form in _forms(choice)]
    globs = tuple(each for each in choices if re.search(r"[*?[]", each))
    return Term(frozenset(choices).difference(globs), globs)


def _forms(choice: str) -> list[str]:
    """A parameter of PowerShell may be cut short: `-fo(rce)` is `-fo` up to `-force`."""
    if parameter := _PARAMETER.fullmatch(choice):
        least, rest = parameter.groups()
        return [_as_parameter(least + rest[:length]) for length in range(len(rest) + 1)]
    return [choice if _has_letter_flags(choice) else choice.lower()]


def _as_parameter(flag: str) -> str:
    """The brackets keep the parameter `-r` apart from the letter `r` in `-Verbose`."""
    return f"({flag.lower().removesuffix(':$true')})"


def _folded(word: str) -> str:
    """Set aside what the engine adds: letter case, and a sentence's marks after a word."""
    bare = word.rstrip(_SENTENCE_MARKS)
    word = bare if bare[-1:].isalnum() else word
    return word if _has_letter_flags(word) else word.lower()


def _has_letter_flags(word: str) -> bool:
    """Case matters only in these: `git branch -d` is safe, and `-D` is not."""
    return word.startswith("-") and not word.startswith("--")


def _flags_in(word: str) -> list[str]:
    if not word.startswith("-"):
        return []
    letters = set(word[1:]) if _CLUSTER.fullmatch(word) else ()
    return [word, _as_parameter(word), *(f"-{letter}" for letter in letters)]
