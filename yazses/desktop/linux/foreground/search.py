"""Go from a window's process to its terminals, and through tabs and multiplexers to one program."""

import contextlib
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from yazses.actions import KINDS, Program, Role, Window
from yazses.desktop.linux.foreground import job, screen
from yazses.desktop.linux.foreground.processes import Process, process
from yazses.desktop.linux.foreground.tty import Tty
from yazses.desktop.linux.tmux.server import Pane, Server
from yazses.desktop.readers import RoleOf, name_in, signs_in
from yazses.faults import YazsesError

MOST_TABS = 64
DEEPEST = 4
"""An IDE starts its terminals through this many processes at most."""


class Terminal(Struct, frozen=True):
    program: Program
    role: Role
    pid: int
    tty: Tty
    pane: Pane | None = None
    is_certain: bool = True
    """Otherwise this is a guess, as among tabs, and the keys may go to some other program."""
    rivals: tuple[Tty, ...] = ()
    """These are the other terminals that it may have been."""
    needs_typed_brackets: bool = False
    """GNU Screen does not pass on a program's wish for bracketed paste."""

    def is_alive(self) -> bool:
        return bool((front := process(self.pid)) and front.device == self.tty.path)

    def is_running(self) -> bool:
        front = process(self.pid)
        return bool(front and any(each.is_running for each in job.members(front)))

    def takes_line_breaks(self) -> bool:
        return self.tty.is_raw()

    def watch_for_input(self) -> None:
        for tty in (self.tty, *self.rivals):
            tty.watch_for_input()

    def read_times(self) -> dict[str, float]:
        return {tty.path: tty.read_at() for tty in (self.tty, *self.rivals)}


def name_of(pid: int) -> str:
    return name_in(owner.arguments()[0]) if (owner := process(pid)) else ""


def in_window(window: Window, role: Role, role_of: RoleOf) -> Terminal | None:
    """`role` is that of the window's application."""
    if not (owner := process(window.pid)):
        return None
    tabs = {
        tab.device: (tab, depth) for tab, depth in islice(_tabs(owner, owner.device), MOST_TABS)
    }
    candidates = [tab for tab, _ in tabs.values()]
    if len(candidates) > 1 and window.id:  # Many terminals on X11 tell a program its window.
        own = [it for it in candidates if it.environment().get("WINDOWID") == str(window.id)]
        candidates = own or candidates
    if not (found := _among(candidates, window.title, role_of)):
        return None
    # A file manager may have started a terminal, and an IDE's focus may be in its editor.
    is_terminal = role == "terminals" or (not role and all(d == 1 for _, d in tabs.values()))
    return found if is_terminal else replace(found, is_certain=False)


def in_pane(pane: Pane, role_of: RoleOf) -> Terminal | None:
    if not (member := process(pane.pid)):
        return None
    found = terminal_of(member, role_of)
    return found if found.pane or found.needs_typed_brackets else replace(found, pane=pane)


def _tabs(parent: Process, own_device: str, depth: int = 1) -> Iterator[tuple[Process, int]]:
    for child in parent.children():
        if child.device not in ("", own_device):
            yield child, depth
        elif depth < DEEPEST:
            yield from _tabs(child, own_device, depth + 1)


def _among(candidates: list[Process], title: str, role_of: RoleOf) -> Terminal | None:
    """No terminal says which tab is in front. Go by the title, and then by the latest key."""

    def likelihood(it: Terminal) -> tuple[int, bool, float]:
        return signs_in(title, it.program), it.program.kind == "password", it.tty.read_at()

    terminals = sorted((terminal_of(each, role_of) for each in candidates), key=likelihood)
    if len(terminals) < 2:
        return terminals[0] if terminals else None
    *others, best = terminals
    return replace(best, pane=None, is_certain=False, rivals=tuple(it.tty for it in others))


def terminal_of(member: Process, role_of: RoleOf, *, may_descend: bool = True) -> Terminal:
    front, name, role = job.reader(member, role_of)
    if name == "tmux" and may_descend and (inner := _behind_tmux(front, role_of)):
        return inner
    if name == "screen" and may_descend:
        windows = [
            terminal_of(each, role_of, may_descend=False) for each in screen.windows_of(front)
        ]
        if windows:
            latest = max(windows, key=lambda it: (it.role == "agents", it.tty.read_at()))
            latest = replace(latest, needs_typed_brackets=_knows_brackets(latest))
            return replace(latest, is_certain=len(windows) == 1)
    tty = Tty(front.device)
    kind = "password" if tty.hides_a_line() else KINDS.get(role, "unknown")
    return Terminal(Program(name, kind, front.link("cwd")), role, front.pid, tty)


def _knows_brackets(terminal: Terminal) -> bool:
    """Vim goes by `TERM`. If that is plain `screen`, it takes a bracket for Escape and commands."""
    kind = front.environment().get("TERM", "") if (front := process(terminal.pid)) else ""
    return terminal.role == "agents" or (terminal.role == "editors" and "xterm" in kind)


def _behind_tmux(client: Process, role_of: RoleOf) -> Terminal | None:
    with contextlib.suppress(YazsesError):
        server = Server.of_client(client.link("exe"), client.arguments(), client.environment())
        pane, server_pid, pane_pids = server.shown_by(client.pid)
        # A popup covers the pane, and its program is a child of the server that has no pane.
        children = owner.children() if (owner := process(server_pid)) else ()
        if popup := next((it for it in children if it.device and it.pid not in pane_pids), None):
            return replace(terminal_of(popup, role_of, may_descend=False), is_certain=False)
        if member := process(pane.pid):
            return replace(terminal_of(member, role_of, may_descend=False), pane=pane)
    return None
