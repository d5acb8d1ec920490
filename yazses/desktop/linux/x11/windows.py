"""Learn a window's application and process, and whether it has read our keys."""

import contextlib
import time
from pathlib import Path
from typing import Any

from Xlib import X, error
from Xlib.display import Display
from Xlib.ext import res

from yazses.actions import Window

IDLE_S = 0.008
BLIND_WAIT_S = 0.1
LONGEST_WAIT_S = 1.0


def application(window: Any) -> str:
    named = _named(window)
    return named[1] if named else ""


def owner(display: Display, id: int) -> Window:
    """The server says which process it is. A window's own claim may be from another machine."""
    window = display.create_resource_object("window", id)
    with contextlib.suppress(AttributeError, LookupError, error.XError):
        pid = _pid(display, window)
        window = named[0] if (named := _named(window)) else window
        title = window.get_full_property(display.get_atom("_NET_WM_NAME"), X.AnyPropertyType)
        return Window(pid, bytes(title.value).decode(errors="replace") if title else "", window.id)
    return Window()


def wait_until_read(display: Display, window: Any) -> None:
    """X11 does not say when an event is read, but a program that stays asleep has none waiting."""
    deadline = time.monotonic() + LONGEST_WAIT_S
    try:
        process = Path(f"/proc/{_pid(display, window)}")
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


def _named(window: Any) -> tuple[Any, str] | None:
    """Return the window that has a class, and that. Some toolkits focus a nameless child of it."""
    with contextlib.suppress(error.XError):
        while window:
            if names := window.get_wm_class():
                return window, str(names[1]).lower()
            window = window.query_tree().parent
    return None


def _pid(display: Display, window: Any) -> int:
    query = {"client": window.id, "mask": res.LocalClientPIDMask}
    return int(display.res_query_client_ids([query]).ids[0].value[0])
