"""The daemon's Unix socket, which only its owner can use."""

import os
import socket
import struct
from pathlib import Path

SOL_LOCAL, LOCAL_PEERCRED = 0, 1
XUCRED = struct.Struct("IIh16I")
"""This is `struct xucred` of <sys/ucred.h>: a version, the user, and the groups."""
LOOK_EVERY_S = 0.2

Socket = socket.socket
Uid = int


def listen(path: Path, backlog: int) -> socket.socket:
    """This replaces any socket at `path`, so hold the instance lock first."""
    path.unlink(missing_ok=True)
    listening = new_socket()
    listening.bind(str(path))
    path.chmod(0o600)  # Nobody can connect before it listens.
    listening.listen(backlog)
    return listening


def new_socket() -> socket.socket:
    return socket.socket(socket.AF_UNIX)


def connect(connection: socket.socket, path: Path) -> None:
    connection.connect(str(path))


def peer_uid(connection: socket.socket) -> int:
    return int(XUCRED.unpack(connection.getsockopt(SOL_LOCAL, LOCAL_PEERCRED, XUCRED.size))[1])


def own_uid() -> int:
    return os.getuid()


async def hang_up_of(connection: socket.socket) -> None:
    """macOS reports a peer that stops writing as one that is gone. A write tells them apart."""
    import anyio  # Clients import this module too, and must start fast.

    while True:
        await anyio.sleep(LOOK_EVERY_S)
        try:
            connection.send(b"")
        except BlockingIOError:
            pass
        except OSError:
            return
