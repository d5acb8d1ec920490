"""Find the program in a terminal's window from the tree of processes alone.

Nothing here can look into the terminal, so no line break is ever sent to one.
"""

import contextlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Protocol

import psutil
from msgspec import Struct
from msgspec.structs import replace

from yazses.actions import KINDS, Program, Role, Stroke, Window
from yazses.desktop.keyboard import Sent
from yazses.desktop.readers import Member, RoleOf, name_in, named, reader_among, signs_in

MOST_TABS = MOST_MEMBERS = 32
PLUMBING = ("conhost", "openconsole")
"""These run beside the program of a Windows terminal, and take none of its keys."""
HOLDERS = ("itermserver",)
"""iTerm2 starts its tabs through this, so that they outlive a crash."""
REFUSALS = psutil.Error, OSError, SystemError
"""On macOS, psutil may raise the last for another user's process."""


class Pane(Protocol):
    """tmux is not looked into, so there never is one."""

    is_in_a_mode: bool

    def paste(self, text: str) -> None: ...

    def send(self, strokes: Sequence[Stroke]) -> None: ...


class Tty(Struct, frozen=True):
    path: str
    """A terminal is known by its program, as Windows gives it no name."""

    def is_raw(self) -> bool:
        return True

    def has_unread_keys(self) -> bool:
        return False

    def gets_brackets(self, paste: Callable[[str], Sent]) -> tuple[Sent, bool]:
        return paste(" "), False


class Terminal(Struct, frozen=True):
    program: Program
    role: Role
    pid: int
    is_certain: bool = True
    pane: Pane | None = None
    needs_typed_brackets: bool = False

    @property
    def tty(self) -> Tty:
        return Tty(f"process {self.pid}")

    def is_alive(self) -> bool:
        return psutil.pid_exists(self.pid)

    def is_running(self) -> bool:
        return False

    def takes_line_breaks(self) -> bool:
        return False

    def watch_for_input(self) -> None:
        pass

    def read_times(self) -> dict[str, float]:
        return {}


def name_of(pid: int) -> str:
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        try:
            return name_in(process.name())
        except OSError:  # Wine does not tell it.
            return name_in("".join(process.cmdline()[:1]))
    return ""


def in_window(window: Window, role: Role, role_of: RoleOf) -> Terminal | None:
    if role == "ides":  # Its focus may be in a terminal of its own.
        return Terminal(Program(), "", window.pid, is_certain=False)
    if not window.tabs and role != "terminals":
        return None
    tabs = islice(window.tabs or _tabs(window.pid), MOST_TABS)
    if not (found := [it for pid in tabs if (it := _terminal_of(pid, role_of))]):
        return None
    likeliest = max(found, key=lambda it: signs_in(window.title, it.program))
    return replace(likeliest, is_certain=len(found) == 1)


def in_pane(pane: Pane, role_of: RoleOf) -> Terminal | None:
    return None


def pane_of(terminal: Terminal) -> Pane | None:
    return None


def of_agent(name: str, hook_pid: int, folder: str, role_of: RoleOf) -> Terminal | None:
    """An agent may be a script that starts a program of the same name. The outer one counts."""
    with contextlib.suppress(psutil.Error):
        lineage = (_named(each, role_of) for each in psutil.Process(hook_pid).parents())
        if agents := [it for it in lineage if it.role == "agents" and it.name.startswith(name)]:
            return _terminal_of(agents[-1].process.pid, role_of)
    return None


def is_in_front(terminal: Terminal) -> bool:
    return terminal.is_alive()


def _tabs(pid: int) -> Iterator[int]:
    with contextlib.suppress(psutil.Error):
        for child in psutil.Process(pid).children():
            if (name := name_of(child.pid)).startswith(HOLDERS):
                yield from _tabs(child.pid)
            elif name not in PLUMBING:
                yield child.pid


def _terminal_of(first_pid: int, role_of: RoleOf) -> Terminal | None:
    members = (_named(each, role_of) for each in islice(_family(first_pid), MOST_MEMBERS))
    if not (reader := reader_among(it for it in members if it.name not in PLUMBING)):
        return None
    process, name, role = reader
    # An editor that a shell has started may have a window of its own, and leave the keys to it.
    role, folder = "" if role == "editors" else role, ""
    with contextlib.suppress(*REFUSALS):
        folder = process.cwd()
    return Terminal(Program(name, KINDS.get(role, "unknown"), folder), role, process.pid)


def _family(pid: int) -> Iterator[psutil.Process]:
    """Parents come first. A job that was suspended is left out."""
    with contextlib.suppress(psutil.Error):
        waiting = deque([psutil.Process(pid)])
        while waiting:
            with contextlib.suppress(psutil.Error):
                if (process := waiting.popleft()).status() != psutil.STATUS_STOPPED:
                    yield process
                    waiting += process.children()


def _named(process: psutil.Process, role_of: RoleOf) -> Member[psutil.Process]:
    """Another user's process, such as `sudo`, shows only its name."""
    command = []
    with contextlib.suppress(*REFUSALS):
        command = process.cmdline()
    return named(process, command or [name_of(process.pid)], role_of)
