"""The daemon's Unix socket, which only its owner can use."""

import os
import select
import socket
import struct
import time
from pathlib import Path

from yazses.desktop.linux import lock

REPAIR_PATIENCE_S = 5
RETRY_S = 0.05

Socket = socket.socket
Uid = int


def listen(path: Path, backlog: int) -> socket.socket:
    """This replaces any socket at `path`, so hold the instance lock first."""
    path.unlink(missing_ok=True)
    listening = new_socket()
    os.fchmod(listening.fileno(), 0o600)  # Linux gives the file this mode as it is made.
    listening.bind(str(path))
    listening.listen(backlog)
    return listening


def new_socket() -> socket.socket:
    return socket.socket(socket.AF_UNIX)


def connect(connection: socket.socket, path: Path) -> None:
    """Retry while a daemon runs without a socket: it is starting, or will soon make it again."""
    deadline = time.monotonic() + REPAIR_PATIENCE_S
    while True:
        try:
            return connection.connect(str(path))
        except (FileNotFoundError, ConnectionRefusedError):
            if time.monotonic() > deadline or not lock.holders(path.parent):
                raise
        time.sleep(RETRY_S)


def peer_uid(connection: socket.socket) -> int:
    credentials = struct.Struct("iII")
    answer = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, credentials.size)
    return int(credentials.unpack(answer)[1])


def own_uid() -> int:
    return os.getuid()


async def hang_up_of(connection: socket.socket) -> None:
    import anyio  # Clients import this module too, and must start fast.

    with select.epoll() as watch:
        watch.register(connection, select.EPOLLHUP)
        await anyio.wait_readable(watch.fileno())
