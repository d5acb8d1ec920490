"""Hand a link to the application that the desktop has for its scheme."""

import subprocess
import threading
from pathlib import Path

from yazses.desktop.posix import programs
from yazses.faults import Fault, YazsesError

PATIENCE_S = 2
"""`xdg-open` fails at once, but on success it may live as long as the application."""


def open_link(url: str) -> None:
    if not (opener := programs.find("xdg-open")):
        raise YazsesError(Fault.CANNOT_OPEN)
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        [*_out_of_the_service(), opener, url],
        stdin=quiet,
        stdout=quiet,
        stderr=quiet,
        start_new_session=True,
    )
    try:
        if process.wait(PATIENCE_S):
            raise YazsesError(Fault.CANNOT_OPEN)
    except subprocess.TimeoutExpired:
        threading.Thread(target=process.wait, daemon=True).start()


def _out_of_the_service() -> list[str]:
    """Launch outside our unit, or the application would inherit its limits and end with it."""
    runner, groups = programs.find("systemd-run"), Path("/proc/self/cgroup")
    if not runner or not groups.exists() or "/yazses.service" not in groups.read_text():
        return []
    # The default description is the command line, which would put the words in the journal.
    return [runner, "--user", "--collect", "--description=YazSes link", "-pKillMode=process", "--"]
