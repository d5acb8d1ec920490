"""Parse `config.toml`, and say where and why it is not TOML.

Two slips have always been let through: `True` for `true`, and a web page's no-break space for a
space. They are looked for only at the spot where the parser stops, which is never inside a value.
"""

import re
import tomllib
from collections.abc import Callable
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from yazses.faults import Fault, YazsesError

ADVICE = {
    "Invalid value": 'A value is a number, true, false, or text in straight quotes, as in "base".',
    "Cannot declare": "Put all of a table's keys under one heading.",
    "Cannot overwrite": "That name has a value already; keep one of the two.",
    "Illegal character '\\n'": "The closing quote is missing.",
}
"""The key is the start of the parser's message."""
MOST_TRIES = 50
_PLACE = re.compile(r".* \(at line (\d+), column (\d+)\)")


def parse(text: str, path: Path, warn: Callable[[str], None]) -> tuple[dict[str, Any], str]:
    """Return the parsed `text`, and its lines as valid TOML. Each slip is reported to `warn`."""
    lines, slips = text.split("\n"), []
    while True:
        try:
            document = tomllib.loads(valid := "\n".join(lines))
            break
        except (ValueError, RecursionError) as error:
            cause, row, column = _locate(error, lines)
            if not (slip := _slip(lines[row][column:])):
                advice = (ADVICE[start] for start in ADVICE if cause.startswith(start))
                detail = " ".join([f"{path} is not valid TOML: {cause}.", *advice])
                raise YazsesError(Fault.BAD_FILE, detail, line=row + 1) from error
            meant, fix = slip
            lines[row] = lines[row][:column] + meant + lines[row][column + len(meant) :]
            slips.append(f"{path}:{row + 1} is not valid TOML: {fix}.")
    for message in dict.fromkeys(slips):
        warn(message)
    return document, valid


def line_of(keys: list[str], valid: str) -> int:
    """Return the line of `valid` that sets these keys. The parser keeps no such places."""
    lines = valid.split("\n")
    mentions = [number for number, line in enumerate(lines, 1) if keys[-1] in line]
    for number in mentions[:MOST_TRIES]:
        try:
            reduce(getitem, keys, tomllib.loads("\n".join(lines[:number])))
        except KeyError:
            continue
        except ValueError:  # A value of several lines starts here, or the line is inside one.
            if not re.search(rf"""{re.escape(keys[-1])}["']?\s*=""", lines[number - 1]):
                continue
        return number
    return 0


def _locate(error: Exception, lines: list[str]) -> tuple[str, int, int]:
    """Before Python 3.14, only the message has the place. Rows and columns count from 0."""
    if found := _PLACE.fullmatch(str(error)):
        return str(error), int(found[1]) - 1, int(found[2]) - 1
    cause = str(error).replace("at end of document", f"at the end, on line {len(lines)}")
    return cause, len(lines) - 1, len(lines[-1])


def _slip(rest: str) -> tuple[str, str] | None:
    """What was meant at the start of `rest`, and how to correct the file."""
    if spaces := len(rest) - len(rest.lstrip("\N{NO-BREAK SPACE}")):
        return " " * spaces, "replace its no-break spaces with plain ones"
    word = re.split(r"\W", rest, maxsplit=1)[0]
    if word.lower() in ("true", "false") and not word.islower():
        return word.lower(), f"write {word.lower()}, not {word}"
    return None
