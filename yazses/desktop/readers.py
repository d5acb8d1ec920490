"""Among the processes of a terminal, pick the one that the user is talking to."""

import re
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import Generic, NamedTuple, TypeVar

from yazses.actions import Program, Role

P = TypeVar("P")
RoleOf = Callable[[str], Role]

MULTIPLEXERS = ("tmux", "screen")
WRAPPERS = ("launchers", "shells", "plain_shells", "password_prompts")
"""One of these, such as `sudo`, `npx` or a shell script, leaves the keys to what it has started."""
_NAME = re.compile(r"[-.]?([^\s.:]*)")
"""This finds the name in `-bash`, `python3.12`, `gemini.js` and `tmux: client`."""


class Member(NamedTuple, Generic[P]):
    process: P
    name: str
    role: Role


def reader_among(members: Iterable[Member[P]]) -> Member[P] | None:
    """Parents must come first. An agent, an editor or a pager always wins.

    A shell counts only if nothing but wrappers leads to it: an unknown agent has shells too.
    """
    first = last = None
    for last in members:
        if last.role in ("agents", "editors", "pagers") or last.name in MULTIPLEXERS:
            return last
        if last.role not in WRAPPERS:
            first = first or last
    return first or last


def named(process: P, command: list[str], role_of: RoleOf) -> Member[P]:
    """A script is named for itself, and not for the `node` or `python` that runs it."""
    program, *arguments = command
    if (role := role_of(name := name_in(program))) == "launchers":
        script = name_in(next((each for each in arguments if each[:1] != "-"), ""))
        if script and (scripts_role := role_of(script)) != "launchers":
            return Member(process, script, scripts_role)
    return Member(process, name, role)


def signs_in(title: str, program: Program) -> int:
    """Count the hints in a window's title that this program's tab is in front."""
    signs = program.name, PurePath(program.folder).name
    return sum(bool(sign) and sign.lower() in title.lower() for sign in signs)


def name_in(argument: str) -> str:
    found = _NAME.match(argument.split(" -")[0].replace("\\", "/").rpartition("/")[2])
    return found[1].lower() if found else ""
