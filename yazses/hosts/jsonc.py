"""Edit JSON that may have comments and trailing commas, and leave all other text as it is."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

Keys = tuple[str | int, ...]

_SPACE = " \t\r\n"
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING}|[\[{{]\s*,)|,(?=\s*[\]}}])")
_GAP = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class Member(NamedTuple):
    key: str | int
    start: int
    """Where its key starts, or its value if it is in an array."""
    value: int
    end: int


def loads(text: str) -> Any:
    """Raises `ValueError`. A file with nothing but comments counts as an empty object."""
    bare = _bare(text)
    return json.loads(bare) if bare.strip(_SPACE) else {}


def put(text: str, keys: Keys, value: object) -> str:
    """Replace a member or add one. Its parent must exist, and an array grows only at its end."""
    line_end = "\r\n" if "\r\n" in text else "\n"
    if not _bare(text).strip():
        text += line_end * (text[-1:] not in "\n") + "{}" + line_end
    bare = _bare(text)
    opening, members, closing = _container(bare, keys[:-1])
    unit = found[1] if (found := re.search(r'\n([ \t]+)"', bare)) else "  "
    indent = unit * len(keys)
    written = json.dumps(value, indent=unit, ensure_ascii=False).replace("\n", line_end + indent)
    if old := {each.key: each for each in members}.get(keys[-1]):
        return text[: old.value] + written + text[old.end :]
    if isinstance(keys[-1], str):
        written = f"{json.dumps(keys[-1])}: {written}"
    at, last = len(text[:closing].rstrip(_SPACE)), members[-1].end if members else opening + 1
    has_comma = "," in _uncommented(text)[last:closing]
    comma = "," * (bool(members) and not has_comma)
    after = (line_end + unit * (len(keys) - 1)) * ("\n" not in text[at:closing] and not members)
    added = f"{line_end}{indent}{written}{',' * has_comma}{after}"
    return text[:last] + comma + text[last:at] + added + text[at:]


def delete(text: str, keys: Keys) -> str:
    _, members, closing = _container(_bare(text), keys[:-1])
    at = {member.key: at for at, member in enumerate(members)}[keys[-1]]
    old, plain = members[at], _uncommented(text)
    # Its line break goes with it, unless that is needed to end a comment on the line before.
    ends_its_line = re.match(r"[ ,]*[\r\n]", text[old.end :])
    start = len(text[: old.start].rstrip(_SPACE)) if ends_its_line else old.start
    following = members[at + 1].start if members[at + 1 :] else closing
    if (comma := plain.find(",", old.end, following)) >= 0:
        return text[:start] + text[old.end : comma] + text[comma + 1 :]
    if at:
        comma = plain.index(",", members[at - 1].end)
        return text[:comma] + text[comma + 1 : start] + text[old.end :]
    return text[:start] + text[old.end :]


def _uncommented(text: str) -> str:
    """Spaces take the place of comments, so that every position stays the same."""
    return _COMMENT.sub(lambda it: it[1] or re.sub(r"[^\n]", " ", it[0]), text)


def _bare(text: str) -> str:
    return _TRAILING_COMMA.sub(lambda it: it[1] or " ", _uncommented(text))


def _container(bare: str, keys: Keys) -> tuple[int, list[Member], int]:
    """Return the places of its brackets, with its members between them."""
    opening = len(bare) - len(bare.lstrip())
    for key in keys:
        opening = {member.key: member.value for member in _members(bare, opening)}[key]
    return opening, list(_members(bare, opening)), _DECODER.raw_decode(bare, opening)[1] - 1


def _members(bare: str, opening: int) -> Iterator[Member]:
    end, index = opening + 1, 0
    while bare[start := _skip(bare, end)] not in "]}":
        key, value = index, start
        if bare[opening] == "{":
            key, end = _DECODER.raw_decode(bare, start)
            value = _skip(bare, end)
        _, end = _DECODER.raw_decode(bare, value)
        yield Member(key, start, value, end)
        index += 1


def _skip(bare: str, at: int) -> int:
    return gap.end() if (gap := _GAP.match(bare, at)) else at
