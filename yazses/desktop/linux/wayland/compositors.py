"""Ask sway, Hyprland or niri for the focused window, each on its own socket."""

import json
import os
import socket
import struct
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from yazses import paths
from yazses.actions import Window

SWAY_HEADER = struct.Struct("=6sII")
"""The magic word, the length of the payload, and the type of the message. See sway-ipc(7)."""
RUN_COMMAND, GET_TREE = 0, 4
PATIENCE_S = 1


def sway(deadline: float) -> Window:
    focused = (node for node in _sway_nodes(deadline) if node["focused"])
    return next((_window(node.get("pid"), node["name"]) for node in focused), Window())


def sway_windows() -> tuple[int, dict[int, int]]:
    """Return the focused window, and the process of every window."""
    windows = [node for node in _sway_nodes(time.monotonic() + PATIENCE_S) if node.get("pid")]
    focused = next((node["id"] for node in windows if node["focused"]), 0)
    return focused, {node["id"]: node["pid"] for node in windows}


def sway_focus(window: int) -> None:
    _ask_sway(RUN_COMMAND, f"[con_id={window}] focus", time.monotonic() + PATIENCE_S)


def _sway_nodes(deadline: float) -> Iterator[Any]:
    nodes = [_ask_sway(GET_TREE, "", deadline)]
    for node in nodes:
        yield node
        nodes += node["nodes"] + node["floating_nodes"]


def _ask_sway(kind: int, payload: str, deadline: float) -> Any:
    request = SWAY_HEADER.pack(b"i3-ipc", len(payload), kind) + payload.encode()
    return _ask(os.environ["SWAYSOCK"], request, deadline, skip=SWAY_HEADER.size)


def hyprland(deadline: float) -> Window:
    folder = paths.runtime_dir().parent / "hypr" / os.environ["HYPRLAND_INSTANCE_SIGNATURE"]
    window = _ask(folder / ".socket.sock", b"j/activewindow", deadline)
    return _window(window.get("pid"), window.get("title"))


def niri(deadline: float) -> Window:
    reply = _ask(os.environ["NIRI_SOCKET"], b'"FocusedWindow"\n', deadline)
    window = reply["Ok"]["FocusedWindow"] or {}
    return _window(window.get("pid"), window.get("title"))


def _window(pid: int | None, title: str | None) -> Window:
    """An empty workspace can have the focus, and has a name but no process."""
    return Window(pid, title or "") if pid and pid > 0 else Window()


def _ask(path: Path | str, request: bytes, deadline: float, skip: int = 0) -> Any:
    """Read until the reply is a whole JSON object, as sway and niri do not hang up after it."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(deadline - time.monotonic())
        connection.connect(str(path))
        connection.sendall(request)
        reply = b""
        while (left_s := deadline - time.monotonic()) > 0:
            connection.settimeout(left_s)
            if not (more := connection.recv(1 << 20)):
                raise ConnectionResetError
            reply += more
            try:
                # A program may put any bytes in its title, and sway passes them on.
                return json.loads(reply[skip:].decode(errors="replace"), strict=False)
            except json.JSONDecodeError:
                continue
    raise TimeoutError
