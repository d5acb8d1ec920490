"""A Wayland client's end of the wire.

libwayland's bindings need a compiler, and generated code for each protocol. We send a dozen kinds
of request, each a few 32-bit words, so callers name them by their number in the protocol's XML.
"""

import contextlib
import os
import socket
import struct
import threading
from collections import deque
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from yazses import paths
from yazses.faults import Fault, YazsesError

TIMEOUT_S = 5
MOST_FDS = 28
"""libwayland sends at most this many file descriptors in one message."""

DISPLAY = 1
SYNC, GET_REGISTRY = 0, 1
ERROR, DELETE_ID = 0, 1
BIND = GLOBAL = 0

_HEADER = struct.Struct("=II")
_WORD = struct.Struct("=I")


class Event:
    """An event from the compositor. Its arguments must be read in order."""

    def __init__(self, opcode: int, body: bytes, fds: deque[int]) -> None:
        self.opcode, self._body, self._fds = opcode, body, fds

    def number(self) -> int:
        word, self._body = self._body[:4], self._body[4:]
        return int(_WORD.unpack(word)[0])

    def array(self) -> bytes:
        size = self.number()
        data, self._body = self._body[:size], self._body[size + -size % 4 :]
        return data

    def text(self) -> str:
        return self.array()[:-1].decode(errors="replace")

    def fd(self) -> int:
        return self._fds.popleft()


Handler = Callable[[Event], None]
"""A handler runs on the connection's own thread."""


def request(receiver: int, opcode: int, *arguments: int | str) -> bytes:
    body = b"".join(map(_encode, arguments))
    return _HEADER.pack(receiver, (_HEADER.size + len(body)) << 16 | opcode) + body


def _encode(argument: int | str) -> bytes:
    if isinstance(argument, int):
        return _WORD.pack(argument)
    data = argument.encode() + b"\0"
    return _WORD.pack(len(data)) + data + bytes(-len(data) % 4)


class Connection:
    def __init__(self) -> None:
        if not (name := os.environ.get("WAYLAND_DISPLAY")):
            raise YazsesError(Fault.NO_DISPLAY, "WAYLAND_DISPLAY is not set.")
        self._socket = socket.socket(socket.AF_UNIX)
        try:
            self._socket.connect(str(Path(paths.runtime_dir().parent, name)))
        except OSError as error:
            self._socket.close()
            raise YazsesError(Fault.NO_DISPLAY, f"Wayland: {error.strerror}.") from error
        self.handlers: dict[int, Handler] = {DISPLAY: self._on_display}
        self._globals: dict[str, tuple[int, int]] = {}
        self._unused_ids, self._freed_ids = count(DISPLAY + 1), deque[int]()
        self._sending = threading.RLock()
        self._answered = threading.Condition()
        self._failure = ""
        threading.Thread(target=self._listen, name="wayland", daemon=True).start()
        self._registry = self.create(self._on_global, lambda new: (DISPLAY, GET_REGISTRY, new))
        self.roundtrip()

    def offers(self, interface: str) -> bool:
        return interface in self._globals

    def bind(self, interface: str, version: int = 1, handler: Handler | None = None) -> int:
        name, newest = self._globals[interface]
        arguments = name, interface, min(version, newest)
        return self.create(handler, lambda new: (self._registry, BIND, *arguments, new))

    def create(
        self,
        handler: Handler | None,
        making: Callable[[int], tuple[int, int, *tuple[int | str, ...]]],
    ) -> int:
        """Create an object. `making` is given its id, and returns the request that makes it."""
        with self._sending:  # The compositor insists that new ids reach it in order.
            new = self._freed_ids.pop() if self._freed_ids else next(self._unused_ids)
            if handler:
                self.handlers[new] = handler
            self.send(request(*making(new)))
        return new

    def send(self, requests: bytes, fds: Sequence[int] = ()) -> None:
        with self._sending:
            sent = socket.send_fds(self._socket, [requests], fds) if fds else 0
            self._socket.sendall(requests[sent:])

    def roundtrip(self) -> None:
        """Return once the compositor has handled every request, and we have handled its events."""
        done: list[Event] = []
        self.create(done.append, lambda new: (DISPLAY, SYNC, new))
        with self._answered:
            if not self._answered.wait_for(lambda: done or self._failure, TIMEOUT_S):
                raise TimeoutError("the compositor does not answer")
        self.check()

    def check(self) -> None:
        if self._failure:
            raise ConnectionError(self._failure)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def _listen(self) -> None:
        pending, fds = b"", deque[int]()
        try:
            while True:
                data, new_fds, _, _ = socket.recv_fds(self._socket, 1 << 16, MOST_FDS)
                if not data:
                    return
                fds.extend(new_fds)
                pending = self._dispatch(pending + data, fds)
                with self._answered:
                    self._answered.notify_all()
        except OSError:
            return
        finally:
            with self._answered:
                self._failure = self._failure or "the compositor hung up"
                self._answered.notify_all()
            with self._sending:
                self._socket.close()

    def _dispatch(self, data: bytes, fds: deque[int]) -> bytes:
        """Handle each whole event, and return the rest."""
        while len(data) >= _HEADER.size:
            sender, word = _HEADER.unpack_from(data)
            size, opcode = word >> 16, word & 0xFFFF
            if len(data) < size:
                break
            if handler := self.handlers.get(sender):
                handler(Event(opcode, data[_HEADER.size : size], fds))
            data = data[size:]
        return data

    def _on_display(self, event: Event) -> None:
        subject = event.number()
        if event.opcode == DELETE_ID:
            self.handlers.pop(subject, None)
            self._freed_ids.append(subject)
        elif event.opcode == ERROR:
            self._failure = f"Wayland error {event.number()}: {event.text()}"

    def _on_global(self, event: Event) -> None:
        if event.opcode == GLOBAL:
            name, interface, version = event.number(), event.text(), event.number()
            self._globals.setdefault(interface, (name, version))  # Only the first seat is used.
