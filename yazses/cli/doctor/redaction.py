"""Take out of a report whatever could be a heard word, or could tell who the user is."""

import contextlib
import getpass
import re
import socket
from collections.abc import Iterable, Iterator
from pathlib import Path

from yazses import system

_RECORD = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3} ([A-Z]+) ")
_FRAME = re.compile(r'[ |]+File ".*?([\w.]+)", (line \d+, in [\w<>]+)$')
_EXCEPTION = re.compile(r"[ |]*([\w.]+(?:Error|Exception|Group))\b")
_QUOTED = re.compile(r"""(?<![a-z]{2})['"].*['"]""")
_PATH = re.compile(
    r"(?<![\w.])(?:(?:~\w*|\.\.?)?/(?!dev/)|[A-Za-z]:[\\/]|\\\\)\S.*?(?=[:,;)]\s|\.\s+[A-Z`]|\.?$)"
)
"""A path is taken to run to the end of its clause, as a file's name may contain spaces."""


def safe_log(lines: Iterable[str]) -> Iterator[str]:
    """Keep only what is known to be harmless. DEBUG lines and exceptions may hold heard words."""
    level = "DEBUG"  # A rotated file may begin in the middle of a record.
    for line in lines:
        if record := _RECORD.match(line):
            if (level := record[1]) != "DEBUG":
                yield anonymous(line)
        elif level != "DEBUG" and (frame := _FRAME.match(line)):
            yield f"  {frame[1]}, {frame[2]}"
        elif level != "DEBUG" and (exception := _EXCEPTION.match(line)):
            yield f"  {exception[1]}"


def anonymous(line: str) -> str:
    line = _PATH.sub("<path>", _QUOTED.sub("<text>", line))
    for name in sorted(_names(), key=len, reverse=True):
        line = re.sub(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", "<name>", line, flags=re.I)
    return line


def _names() -> set[str]:
    names = {Path.home().name, socket.gethostname(), *system.files.account_names()}
    with contextlib.suppress(KeyError, OSError):  # A container's user may have no entry.
        names.add(getpass.getuser())
    return {name for name in names if len(name) > 1}
