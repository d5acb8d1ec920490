"""Split a line into commands as a shell does, but never refuse it: dictated lines are often broken.

No library fits. `shlex` cannot tell `';'` from `;`, and does not look into `"$(…)"`. bashlex is
under the GPL, and raises on a stray apostrophe. tree-sitter-bash drops all that follows such an
apostrophe, and can take many seconds over one long pipeline.
"""

import re

from msgspec import Struct

DEEPEST = 32

_GAP = re.compile(r"(?:[^\S\n]|\\\n)*")
# By default zsh knows no comments at its prompt, so a command after one still counts.
_COMMENT = re.compile(r"#[^\n;&|]*")
_REDIRECT = re.compile(r"[0-9&]?(<<<|<<-?|>>|[<>]&|[<>](?!\())\|?")
_SEPARATOR = re.compile(r"\|\||(?P<pipe>\|&?\s*)|[;&\n)]")
_UNQUOTED = re.compile(
    r"""(?P<opener>[$<>]?\(|`)
      | \\\n | \\(?P<escaped>.?)
      | \$?'(?P<quoted>[^']*)'
      | (?P<quote>["'])
      | (?P<plain>[^\s'"\\`$<>()|&;]+|\$)""",
    re.VERBOSE,
)
_IN_DOUBLE_QUOTES = re.compile(
    r"""(?P<opener>\$\(|`)
      | \\\n | \\(?P<escaped>["\\`$])
      | (?P<quote>")
      | (?P<plain>[^"\\`$]+|[$\\])""",
    re.VERBOSE,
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


def split(line: str) -> list[ShellCommand]:
    """A quote or a bracket that is never closed hides nothing that comes after it."""
    reader = _Reader(line)
    return reader.commands(closer="") + reader.unenclosed


class _Reader:
    def __init__(self, line: str) -> None:
        self.unenclosed: list[ShellCommand] = []
        """The commands after a bracket that is never closed."""
        self._line = line
        self._at = 0
        self._depth = 0
        self._last_double_quote = line.rfind('"')

    def commands(self, closer: str) -> list[ShellCommand]:
        """Read up to `closer`, or else to the end of the line."""
        found, start = [ShellCommand()], self._at
        while self._take(_GAP) and not self._is_at(closer):
            if self._take(_COMMENT):
                continue
            command = found[-1]
            if redirect := self._take(_REDIRECT):
                self._take(_GAP)
                command.redirects.append((redirect[1], self._word(command, closer)))
            elif separator := self._take(_SEPARATOR):
                found.append(ShellCommand(piped=bool(separator["pipe"])))
                start = self._at
                continue
            else:
                command.words.append(self._word(command, closer))
            command.source += self._line[start : self._at]
            start = self._at
        return [command for command in found if command.source]

    def _word(self, command: ShellCommand, closer: str) -> str:
        pieces, syntax = [], _UNQUOTED
        while not (syntax is _UNQUOTED and self._is_at(closer)) and (part := self._take(syntax)):
            if part["opener"]:
                self._read_brackets(command, "`" if part[0] == "`" else ")")
                pieces.append(self._line[part.start() : self._at])
            elif part["quote"]:
                opens = syntax is _UNQUOTED and part[0] == '"'
                is_closed = self._at <= self._last_double_quote
                syntax = _IN_DOUBLE_QUOTES if opens and is_closed else _UNQUOTED
            elif part.lastgroup:
                pieces.append(part[part.lastgroup])
        return "".join(pieces)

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
