"""Among the processes of a terminal's foreground job, pick the one that the user is talking to."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from yazses.actions import Role
from yazses.desktop.linux.foreground.processes import Process, name_in, process

RoleOf = Callable[[str], Role]

MOST_MEMBERS = 32
MULTIPLEXERS = ("tmux", "screen")
WRAPPERS = ("launchers", "shells", "plain_shells", "password_prompts")
"""One of these, such as `sudo`, `npx` or a shell script, leaves the keys to what it has started."""


class Member(NamedTuple):
    process: Process
    name: str
    role: Role


def reader(member: Process, role_of: RoleOf) -> Member:
    """`member` is any process of the terminal. An agent, an editor or a pager always wins.

    A shell counts only if nothing but wrappers leads to it: an unknown agent has shells too.
    """
    first = last = None
    for each in members(member):
        last = named(each, role_of)
        if last.role in ("agents", "editors", "pagers") or last.name in MULTIPLEXERS:
            return last
        if last.role not in WRAPPERS:
            first = first or last
    return first or last or Member(member, "", "")


def members(member: Process) -> Iterator[Process]:
    """The leader comes first. A terminal that a member has opened, as `sudo` does, is followed."""
    piped = (it for it in member.children() if it.group == member.foreground != member.group)
    leader = filter(None, [process(member.foreground)])
    waiting = deque({it.pid: it for it in (*leader, *piped)}.values())
    for _ in range(MOST_MEMBERS):
        if not waiting:
            return
        yield (parent := waiting.popleft())
        for child in parent.children():
            if child.group == parent.group:
                waiting.append(child)
            elif child.device not in ("", parent.device) and (inner := process(child.foreground)):
                waiting.append(inner)


def named(member: Process, role_of: RoleOf) -> Member:
    """A script is named for itself, and not for the `node` or `python` that runs it."""
    program, *arguments = member.arguments()
    if (role := role_of(name := name_in(program))) == "launchers":
        script = name_in(next((each for each in arguments if each[:1] != "-"), ""))
        if script and (scripts_role := role_of(script)) != "launchers":
            return Member(member, script, scripts_role)
    return Member(member, name, role)
