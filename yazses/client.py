"""Talk to a running daemon. This is the one module offered to other programs.

>>> from yazses.client import Client
>>> Client().status().state
'idle'
"""

import contextlib
import os
import socket
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from yazses import paths, system, wire
from yazses.faults import Fault, YazsesError
from yazses.wire import Answer, Dictation, PastDictation, Status

__all__ = ["Answer", "Client", "Dictation", "PastDictation", "Status", "YazsesError"]

T = TypeVar("T")

QUICK_CALL_S = 10


class Client:
    """Each call has a connection of its own, so a client outlives restarts and suits threads.

    Every method raises `YazsesError`, whose `code` names the cause.
    """

    def __init__(self, socket_path: str | os.PathLike[str] | None = None) -> None:
        self._path = Path(socket_path) if socket_path else None

    def status(self) -> Status:
        return self._call(wire.GetStatus(), Status)

    def follow(self, *, live: bool = False) -> Iterator[Status]:
        """The status now, and again at every change, until the daemon stops.

        With `live`, a status also has the microphone's level and the hold's words so far.
        """
        with Connection(self._path) as connection:
            for message in connection.exchange(wire.Follow(live)):
                yield msgspec.convert(message.params, Status)

    def record(self, action: wire.RecordAction) -> Status:
        """Do what the hotkey does."""
        return self._call(wire.Record(action), Status)

    def last(self, n: int = 1, *, type: bool = False) -> Dictation:
        """The `n`th latest dictation. With `type`, type it into the focused window too."""
        return self._call(wire.Last(n, type), Dictation, None if type else QUICK_CALL_S)

    def history(
        self, search: str = "", *, before: int | None = None, limit: int = wire.MAX_PAGE
    ) -> list[PastDictation]:
        """Past dictations with all the words of `search`, the newest first, below id `before`."""
        return self._call(wire.History(search, before, limit), list[PastDictation])

    def inject(self, text: str) -> None:
        """Type `text` as dictation would, without the grammar. Returns once it is typed."""
        self._call(wire.Inject(text), wire.Done, timeout_s=None)

    def say(self, text: str) -> None:
        """Read `text` aloud. Returns once it has been heard."""
        self._call(wire.Say(text), wire.Done, timeout_s=None)

    def ask(self, question: str, timeout_s: float = wire.DEFAULT_ANSWER_S) -> Answer:
        """Ask aloud, and wait for the spoken answer. Obeys `mcp.ask_human` and its budget."""
        return self._call(wire.Ask(question, timeout_s), Answer, timeout_s=None)

    def _call(self, call: wire.Call, result: type[T], timeout_s: float | None = QUICK_CALL_S) -> T:
        with Connection(self._path, timeout_s) as connection:
            return connection.call(call, result)


class Connection:
    """Internal: one connection. Closing it cancels its call in the daemon."""

    def __init__(self, path: Path | None = None, timeout_s: float | None = None) -> None:
        self._socket = system.ipc.new_socket()
        self._socket.settimeout(timeout_s)
        try:
            system.ipc.connect(self._socket, path or paths.find_socket())
            if peer_uid(self._socket) != system.ipc.own_uid():
                raise PermissionError("the socket belongs to another user")
        except OSError as error:
            self._socket.close()
            raise YazsesError(Fault.NOT_RUNNING) from error

    def __enter__(self) -> "Connection":
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def hang_up(self) -> None:
        """End the call, from any thread."""
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def call(
        self, call: wire.Call, result: type[T], on_update: Callable[[Any], None] = lambda _: None
    ) -> T:
        messages = self.exchange(call)
        while (message := next(messages)).method == "update":
            on_update(message.params)
        return msgspec.convert(message.result, result)

    def exchange(self, call: wire.Call) -> Iterator[wire.Message]:
        """Send `call`, and yield what comes back. An error, or a hang-up, is raised."""
        try:
            params = msgspec.Raw(msgspec.json.encode(call))
        except UnicodeEncodeError as error:
            raise YazsesError(Fault.NOT_UTF8) from error
        line = msgspec.json.encode(wire.Request("2.0", call.method, 1, params))
        if len(line) > wire.MAX_LINE_BYTES:
            raise YazsesError(Fault.LINE_TOO_LONG)
        try:
            self._socket.sendall(line + b"\n")
            with self._socket.makefile("rb") as replies:
                for reply in replies:
                    message = msgspec.json.decode(reply, type=wire.Message)
                    if message.error:
                        data = message.error.data
                        raise YazsesError(Fault.named(data.fault), retry_after_s=data.retry_after_s)
                    yield message
        except (OSError, msgspec.DecodeError) as error:
            raise YazsesError(Fault.CONNECTION_LOST) from error
        raise YazsesError(Fault.CONNECTION_LOST)


def peer_uid(connection: "system.ipc.Socket") -> "system.ipc.Uid":
    return system.ipc.peer_uid(connection)
