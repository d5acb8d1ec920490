"""The daemon's named pipe. Only its owner can open it, and only from this machine.

asyncio's own pipe server would let every user read, and clients on other machines connect.
"""

import asyncio
import contextlib
import secrets
from asyncio.windows_utils import PipeHandle
from collections.abc import Callable, Coroutine
from typing import Any

import anyio
import win32con
import win32pipe
from anyio.abc import ByteStream, TaskGroup

from yazses import system
from yazses.config.files import write_text
from yazses.desktop.windows import security
from yazses.desktop.windows.ipc import PREFIX

BUFFER_BYTES = 1 << 16
MOST_READ_AHEAD = 1 << 21
REPAIR_EVERY_S = 1.0
FILE_FLAG_FIRST_PIPE_INSTANCE, PIPE_REJECT_REMOTE_CLIENTS = 0x80000, 0x8


def _proactor() -> Any:
    """It does overlapped work on any handle. The loop offers that for its own pipes only."""
    return vars(asyncio.get_running_loop())["_proactor"]


class Stream(ByteStream):
    def __init__(self, pipe: PipeHandle) -> None:
        self._pipe, self._unread = pipe, bytearray()
        self._reading: asyncio.Future[bytes] | None = None

    async def receive(self, max_bytes: int = BUFFER_BYTES) -> bytes:
        if not self._unread and not await self._read():
            raise anyio.EndOfStream
        data, self._unread[:max_bytes] = bytes(self._unread[:max_bytes]), b""
        return data

    async def until_hang_up(self) -> None:
        """Only a read can tell, so what arrives meanwhile is kept for `receive`."""
        while await self._read():
            if len(self._unread) > MOST_READ_AHEAD:
                await anyio.sleep_forever()

    async def send(self, item: bytes) -> None:
        await _proactor().send(self._pipe, item)

    async def send_eof(self) -> None:
        raise NotImplementedError("A pipe cannot be closed in one direction.")

    async def aclose(self) -> None:
        if self._reading:
            self._reading.cancel()
        self._pipe.close()

    async def _read(self) -> bool:
        """Return False at the end. A read outlives a cancelled reader, so nothing is lost."""
        try:
            self._reading = self._reading or _proactor().recv(self._pipe, BUFFER_BYTES)
            await asyncio.wait([self._reading])
            self._unread += (data := self._reading.result())
        except OSError:
            data = b""
        self._reading = None
        return bool(data)


def is_from_owner(stream: Stream) -> bool:
    """Windows has checked that against the pipe's access list."""
    return True


async def hang_up_of(stream: Stream) -> None:
    await stream.until_hang_up()


class Endpoint:
    def __init__(
        self,
        claim: "system.instance.Claim",
        serve: Callable[[Stream], Coroutine[Any, Any, None]],
        tasks: TaskGroup,
    ) -> None:
        self._claim, self._serve, self._tasks = claim, serve, tasks
        self._name = PREFIX + secrets.token_hex(16)
        tasks.start_soon(self._accept, self._new_pipe(FILE_FLAG_FIRST_PIPE_INSTANCE))
        write_text(claim.socket_file, self._name)

    async def keep_open(self) -> None:
        """Put back the files that lead to the daemon. Windows lets nobody delete its lock."""
        while True:
            await anyio.sleep(REPAIR_EVERY_S)
            with contextlib.suppress(OSError):
                if not self._claim.socket_file.exists():
                    self._claim.renew()
                    write_text(self._claim.socket_file, self._name)

    def close(self) -> None:
        with contextlib.suppress(OSError):  # A client may be reading it.
            self._claim.socket_file.unlink()

    async def _accept(self, waiting: PipeHandle) -> None:
        """Each client takes an instance. The next is made first, so the name never lapses."""
        try:
            while True:
                with contextlib.suppress(OSError):  # A client has come and gone.
                    await _proactor().accept_pipe(waiting)
                taken, waiting = waiting, self._new_pipe()
                self._tasks.start_soon(self._serve, Stream(taken))
        finally:
            waiting.close()

    def _new_pipe(self, flags: int = 0) -> PipeHandle:
        with security.as_os_errors():
            handle = win32pipe.CreateNamedPipe(
                self._name,
                win32pipe.PIPE_ACCESS_DUPLEX | win32con.FILE_FLAG_OVERLAPPED | flags,
                win32pipe.PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS,
                win32pipe.PIPE_UNLIMITED_INSTANCES,
                BUFFER_BYTES,
                BUFFER_BYTES,
                0,
                security.private(),
            )
        return PipeHandle(handle.Detach())
