"""Find the window that a GNU Screen client shows."""

import contextlib
import os
import subprocess
from pathlib import Path

from yazses.desktop.linux.foreground.processes import Process, process
from yazses.desktop.posix import programs

TIMEOUT_S = 1


def windows_of(client: Process) -> list[Process]:
    """Return a process of each window that may be the one. Mostly that is a single window."""
    servers = _servers()
    # A server has its client's terminal open, though some systems do not let us see that.
    servers = [each for each in servers if client.device in _open_files(each)] or servers
    windows = []
    for server in servers:
        children = [child for child in server.children() if child.device]
        number = _current_number(server, client) if len(children) > 1 else None
        windows += [it for it in children if it.environment().get("WINDOW") == number] or children
    return windows


def _servers() -> list[Process]:
    servers: list[Process] = []
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (folder / "cmdline").read_bytes().startswith(b"SCREEN\0"):
                servers += filter(None, [process(int(folder.name))])
    return [each for each in servers if _is_ours(each)]


def _is_ours(server: Process) -> bool:
    with contextlib.suppress(OSError):
        os.kill(server.pid, 0)  # This only asks whether we may.
        return True
    return False


def _open_files(server: Process) -> set[str]:
    with contextlib.suppress(OSError):
        return {server.link(f"fd/{it.name}") for it in Path(f"/proc/{server.pid}/fd").iterdir()}
    return set()


def _current_number(server: Process, client: Process) -> str:
    """With the `@`, the answer is not also shown to the user."""
    if not (program := programs.find("screen")):
        return ""
    theirs = {name: value for name, value in client.environment().items() if name == "SCREENDIR"}
    command, env = [program, "-S", str(server.pid), "-Q", "@number"], os.environ | theirs
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        answer = subprocess.check_output(command, env=env, timeout=TIMEOUT_S, text=True)
        return answer.partition(" ")[0]
    return ""
