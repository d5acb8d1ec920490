"""The processes of a terminal's foreground job."""

from collections import deque
from collections.abc import Iterator

from yazses.desktop import readers
from yazses.desktop.linux.foreground.processes import Process, process
from yazses.desktop.readers import Member, RoleOf

MOST_MEMBERS = 32


def reader(member: Process, role_of: RoleOf) -> Member[Process]:
    """`member` is any process of the terminal."""
    found = readers.reader_among(named(each, role_of) for each in members(member))
    return found or Member(member, "", "")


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


def named(member: Process, role_of: RoleOf) -> Member[Process]:
    return readers.named(member, member.arguments(), role_of)
