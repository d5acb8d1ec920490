"""Hand a link to the application that the desktop has for its scheme."""

import subprocess
import threading

from yazses.core.faults import Fault, YazsesError
from yazses.desktop import programs

PATIENCE_S = 2
"""`xdg-open` fails at once, but on success it may live as long as the application."""


def open_link(url: str) -> None:
    if not (opener := programs.find("xdg-open")):
        raise YazsesError(Fault.CANNOT_OPEN)
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        [opener, url], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    )
    try:
        if process.wait(PATIENCE_S):
            raise YazsesError(Fault.CANNOT_OPEN)
    except subprocess.TimeoutExpired:
        threading.Thread(target=process.wait, daemon=True).start()
