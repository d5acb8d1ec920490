"""A client's end of the daemon's named pipe, with as much of a socket's manner as clients use.

Any user can take a pipe's name that they can guess. So the daemon draws one by chance, and writes
it in the file where other systems have the socket.
"""

import io
import re
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import pywintypes
import win32con
import win32event
import win32file
import win32pipe
import win32security
import winerror

from yazses.desktop.windows import security

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

PREFIX = "\\\\.\\pipe\\yazses-"
BUSY_PATIENCE_MS = 5000
UNIMPERSONATED = win32con.SECURITY_SQOS_PRESENT | win32file.SECURITY_IDENTIFICATION
"""Otherwise whoever serves the pipe could act as this user."""

Uid = str


class Socket:
    def __init__(self) -> None:
        self.handle: pywintypes.HANDLEType = None
        self._timeout_ms = win32event.INFINITE
        self._hung_up = win32event.CreateEvent(None, True, False, None)

    def settimeout(self, seconds: float | None) -> None:
        self._timeout_ms = win32event.INFINITE if seconds is None else round(seconds * 1000)

    def sendall(self, data: bytes) -> None:
        with security.as_os_errors():
            win32file.WriteFile(self.handle, data, work := overlapped())
            self._finish(work)

    def recv(self, size: int) -> bytes:
        with security.as_os_errors():
            buffer = win32file.AllocateReadBuffer(size)
            win32file.ReadFile(self.handle, buffer, work := overlapped())
            return bytes(buffer[: self._finish(work)])

    def makefile(self, mode: Literal["rb"]) -> io.BufferedReader:
        return io.BufferedReader(_Reader(self))

    def shutdown(self, how: int) -> None:
        """Make the call that waits on another thread fail. That thread then closes the pipe."""
        win32event.SetEvent(self._hung_up)

    def close(self) -> None:
        if self.handle:
            self.handle.Close()

    def _finish(self, work: pywintypes.OVERLAPPEDType) -> int:
        """Work that is cancelled is waited for too, as Windows uses its buffer until it ends."""
        if win32event.WaitForMultipleObjects([work.hEvent, self._hung_up], False, self._timeout_ms):
            win32file.CancelIo(self.handle)
        return int(win32file.GetOverlappedResult(self.handle, work, True))


class _Reader(io.RawIOBase):
    def __init__(self, connection: Socket) -> None:
        self._connection = connection

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        data = self._connection.recv(len(view := memoryview(buffer)))
        view[: len(data)] = data
        return len(data)


def new_socket() -> Socket:
    return Socket()


def connect(connection: Socket, path: Path) -> None:
    name = path.read_text("utf-8", "replace")
    if not re.fullmatch(re.escape(PREFIX) + "[0-9a-f]+", name):
        raise ConnectionRefusedError(f"{path} names no pipe of ours")
    access = win32con.GENERIC_READ | win32con.GENERIC_WRITE
    flags = win32con.FILE_FLAG_OVERLAPPED | UNIMPERSONATED
    with security.as_os_errors():
        while not connection.handle:
            try:
                connection.handle = win32file.CreateFile(
                    name, access, 0, None, win32con.OPEN_EXISTING, flags, None
                )
            except pywintypes.error as error:
                if error.winerror != winerror.ERROR_PIPE_BUSY:
                    raise
                win32pipe.WaitNamedPipe(name, BUSY_PATIENCE_MS)


def peer_uid(connection: Socket) -> str:
    """Return the pipe's owner. Nobody but an administrator can give a pipe to another user."""
    kind, part = win32security.SE_KERNEL_OBJECT, win32security.OWNER_SECURITY_INFORMATION
    with security.as_os_errors():
        found = win32security.GetSecurityInfo(connection.handle, kind, part)
    return security.text_of(found.GetSecurityDescriptorOwner())


def own_uid() -> str:
    return security.text_of(security.user())


def overlapped() -> pywintypes.OVERLAPPEDType:
    work = pywintypes.OVERLAPPED()
    work.hEvent = win32event.CreateEvent(None, True, False, None)
    return work
