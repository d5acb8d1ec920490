"""Go the other way: from an agent's hook to the agent's terminal, its tmux pane and its window."""

import contextlib

from yazses.desktop.linux.foreground import job
from yazses.desktop.linux.foreground.processes import Process, process, processes
from yazses.desktop.linux.foreground.search import Terminal, terminal_of
from yazses.desktop.linux.tmux.server import PANE, Pane, Server
from yazses.desktop.readers import RoleOf
from yazses.faults import YazsesError


def of_agent(name: str, hook_pid: int, folder: str, role_of: RoleOf) -> Terminal | None:
    """Codex runs all hooks from one server with no terminal, so it is found by its folder."""

    def is_an_agent(it: Process) -> bool:
        return job.named(it, role_of).role == "agents"

    agent = next(filter(is_an_agent, lineage(hook_pid)), None)
    candidates = [agent] if agent and agent.device else []
    if name == "codex" and not candidates:
        candidates = [it for it in processes() if it.device and it.link("cwd") == folder]
    on_each = {it.device: it for it in candidates if is_an_agent(it)}.values()
    terminals = (terminal_of(it, role_of, may_descend=False) for it in on_each)
    found = [it for it in terminals if it.role == "agents" and it.program.name.startswith(name)]
    return found[0] if len(found) == 1 else None


def is_in_front(terminal: Terminal) -> bool:
    """Whether its program still reads the keys. It may have ended, or have been suspended."""
    found = process(terminal.pid)
    members = job.members(found) if found and found.device == terminal.tty.path else ()
    return any(member.pid == terminal.pid for member in members)


def pane_of(terminal: Terminal) -> Pane | None:
    """A variable may have been inherited from elsewhere, so tmux must confirm the terminal."""
    for environment in (each.environment() for each in lineage(terminal.pid)):
        if (socket := environment.get("TMUX")) and (pane := environment.get("TMUX_PANE")):
            with contextlib.suppress(YazsesError):
                server = Server.at(socket.partition(",")[0])
                facts = f"#{{pane_tty}} #{{pane_synchronized}} {PANE}"
                answer = server.run("display-message", "-t", pane, "-p", facts).split()
                return server.pane(*answer[2:]) if answer[:2] == [terminal.tty.path, "0"] else None
    return None


def lineage(pid: int) -> list[Process]:
    return list(found.lineage()) if (found := process(pid)) else []
