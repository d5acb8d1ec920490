"""Split a line into commands as a shell does, but never refuse it: dictated lines are often broken.

No library fits. `shlex` cannot tell `';'` from `;`, and does not look into `"$(…)"`. bashlex is
under the GPL, and raises on a stray apostrophe. tree-sitter-bash drops all that follows such an
apostrophe, and can take many seconds over one long pipeline.

We cannot know which shell will get a line, since people use ssh between systems and run PowerShell
on Linux. So `readings` splits it both as a POSIX shell would, and as PowerShell and cmd would.
"""

import re

from msgspec import Struct

DEEPEST = 32

# By default zsh knows no comments at its prompt, so a command after one still counts.
_COMMENT = re.compile(r"#[^\n;&|]*")
_REDIRECT = re.compile(r"[0-9&]?(<<<|<<-?|>>|[<>]&|[<>](?!\())\|?")
_SEPARATOR = re.compile(r"\|\||(?P<pipe>\|&?\s*)|[;&\n)]")
_CLOSERS = {"(": ")", "{": "}", "`": "`"}
_WINDOWS_PATH = re.compile(r'"?(?:[a-z]:|\.\.?|~|\$env:\w+|%\w+%)\\(?!")', re.IGNORECASE)
_JOINED_SWITCHES = re.compile(r"(?:cmd|del|erase|rd|rmdir)?(?:/[a-z](?::[\w-]+)?)+", re.IGNORECASE)


class _Syntax(Struct, frozen=True):
    """The pieces of which a shell's words are made, and what comes between words."""

    gap: re.Pattern[str]
    unquoted: re.Pattern[str]
    in_double_quotes: re.Pattern[str]


_POSIX = _Syntax(
    re.compile(r"(?:[^\S\n]|\\\n)*"),
    re.compile(
        r"""(?P<opener>[$<>]?\(|`)
          | \\\n | \\(?P<escaped>.?)
          | \$?'(?P<quoted>[^']*)'
          | (?P<quote>["'])
          | (?P<plain>[^\s'"\\`$<>()|&;]+|\$)""",
        re.VERBOSE,
    ),
    re.compile(
        r"""(?P<opener>\$\(|`)
          | \\\n | \\(?P<escaped>["\\`$])
          | (?P<quote>")
          | (?P<plain>[^"\\`$]+|[$\\])""",
        re.VERBOSE,
    ),
)
# A backslash is a plain character, a backtick escapes in quotes, and braces hold commands.
_WINDOWS = _Syntax(
    re.compile(r"(?:[^\S\n]|[`^\\]\n)*"),
    re.compile(
        r"""`\n | (?P<opener>[$<>]?\(|[`{])
          | '(?P<quoted>[^']*)'
          | (?P<quote>["'])
          | (?P<plain>[^\s'"`$<>(){}|&;]+|\$\{\w+\}|[$}])""",
        re.VERBOSE,
    ),
    re.compile(
        r"""(?P<opener>\$\()
          | `(?P<escaped>.?)
          | (?P<quote>")
          | (?P<plain>[^"`$]+|\$)""",
        re.VERBOSE,
    ),
)


class TooDeepError(Exception):
    """The line has more than `DEEPEST` brackets inside each other."""


class ShellCommand(Struct):
    words: list[str] = []
    """Quotes are removed. Variables and substitutions stay as they were written."""
    redirects: list[tuple[str, str]] = []
    """Each is an operator, such as `>`, and its target."""
    inner: list["ShellCommand"] = []
    """The commands in its brackets and backticks."""
    piped: bool = False
    """Whether it reads the output of the command before it."""
    source: str = ""
    """The command as it was written, without its comment."""


def readings(line: str) -> list[list[ShellCommand]]:
    """Return the line's commands for a POSIX shell, and those for a Windows one if they differ."""
    posix, windows = split(line), split(line, _WINDOWS)
    return [posix] if posix == windows else [posix, windows]


def split(line: str, syntax: _Syntax = _POSIX) -> list[ShellCommand]:
    """A quote or a bracket that is never closed hides nothing that comes after it."""
    reader = _Reader(line, syntax)
    return reader.commands(closer="") + reader.unenclosed


class _Reader:
    def __init__(self, line: str, syntax: _Syntax) -> None:
        self.unenclosed: list[ShellCommand] = []
        """The commands after a bracket that is never closed."""
        self._line = line
        self._syntax = syntax
        self._at = 0
        self._depth = 0
        self._last_double_quote = line.rfind('"')

    def commands(self, closer: str) -> list[ShellCommand]:
        """Read up to `closer`, or else to the end of the line."""
        found, start = [ShellCommand()], self._at
        while self._take(self._syntax.gap) and not self._is_at(closer):
            if self._take(_COMMENT):
                continue
            command = found[-1]
            if redirect := self._take(_REDIRECT):
                self._take(self._syntax.gap)
                command.redirects.append((redirect[1], self._word(command, closer)))
            elif separator := self._take(_SEPARATOR):
                found.append(ShellCommand(piped=bool(separator["pipe"])))
                start = self._at
                continue
            else:
                command.words += self._parted(self._word(command, closer))
            command.source += self._line[start : self._at]
            start = self._at
        return [command for command in found if command.source]

    def _word(self, command: ShellCommand, closer: str) -> str:
        # In `.\build\ -WhatIf` no one means to escape the space.
        syntax = _WINDOWS if _WINDOWS_PATH.match(self._line, self._at) else self._syntax
        pieces, quoted = [], False
        while quoted or not self._is_at(closer):
            if not (part := self._take(syntax.in_double_quotes if quoted else syntax.unquoted)):
                break
            if part["opener"]:
                self._read_brackets(command, _CLOSERS[part[0][-1]])
                pieces.append(self._line[part.start() : self._at])
            elif part["quote"]:
                is_closed = self._at <= self._last_double_quote
                quoted = not quoted and part[0] == '"' and is_closed
            elif part.lastgroup:
                pieces.append(part[part.lastgroup])
        return "".join(pieces)

    def _parted(self, word: str) -> list[str]:
        """cmd needs no space before a switch, so `rd/s/q` is three words."""
        is_joined = self._syntax is _WINDOWS and _JOINED_SWITCHES.fullmatch(word)
        return re.findall(r"/?[^/]+", word) if is_joined else [word]

    def _read_brackets(self, command: ShellCommand, closer: str) -> None:
        self._depth += 1
        if self._depth > DEEPEST:
            raise TooDeepError
        inner = self.commands(closer)
        self._depth -= 1
        if self._at < len(self._line):
            self._at += 1
            command.inner += inner
        else:
            self.unenclosed += inner

    def _is_at(self, closer: str) -> bool:
        return self._line[self._at : self._at + 1] in ("", closer)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._line, self._at):
            self._at = found.end()
        return found
