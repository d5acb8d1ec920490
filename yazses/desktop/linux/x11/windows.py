"""What can be learnt about a window: its application, and whether it has read our keys."""

import contextlib
import time
from pathlib import Path
from typing import Any

from Xlib import error
from Xlib.display import Display
from Xlib.ext import res

IDLE_S = 0.008
BLIND_WAIT_S = 0.1
LONGEST_WAIT_S = 1.0


def application(window: Any) -> str:
    """Some toolkits focus a nameless child of their window."""
    with contextlib.suppress(error.XError):
        while window:
            if names := window.get_wm_class():
                return str(names[1]).lower()
            window = window.query_tree().parent
    return ""


def wait_until_read(display: Display, window: Any) -> None:
    """X11 does not say when an event is read, but a program that stays asleep has none waiting."""
    deadline = time.monotonic() + LONGEST_WAIT_S
    try:
        query = {"client": window.id, "mask": res.LocalClientPIDMask}
        process = Path(f"/proc/{display.res_query_client_ids([query]).ids[0].value[0]}")
        before = None
        while time.monotonic() < deadline:
            display.sync()
            state = (process / "stat").read_text().rpartition(")")[2].split()[0]
            now = state, (process / "schedstat").read_text()
            if state == "S" and now == before:
                return
            before = now
            time.sleep(IDLE_S)
    except (AttributeError, LookupError, OSError, error.XError):  # It is remote, or hidden from us.
        time.sleep(BLIND_WAIT_S)
