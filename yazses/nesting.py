"""Refuse deep JSON before it is parsed. A parser's own limit varies with Python and its stack."""

import re

DEEPEST = 64
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


def shallow(line: bytes) -> bytes:
    """Return `line`, or raise `ValueError`, as a parser would, if it nests too deeply."""
    depth = 0
    for bracket in _STRING.sub(b"", line).translate(None, _NOT_BRACKETS):
        depth += 1 if bracket in b"[{" else -1
        if depth > DEEPEST:
            raise ValueError("nested too deeply")
    return line
