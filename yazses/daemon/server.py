"""The socket: lines in, lines out. Each connection has its own task, so none holds up another."""

import contextlib
import logging
from collections.abc import AsyncIterator
from typing import TypeAlias

import anyio
import msgspec

from yazses import system, wire
from yazses.faults import Fault, YazsesError, ungrouped
from yazses.nesting import shallow
from yazses.wire import Methods

log = logging.getLogger(__name__)

MAX_CLIENTS = 256
MOST_LINGERING = 32
LINGER_S = 5

Stream: TypeAlias = "system.endpoint.Stream"

_GONE = (anyio.BrokenResourceError, anyio.ClosedResourceError, OSError)


class Server:
    def __init__(self, methods: Methods) -> None:
        self._methods = {call.method: (call, handler) for call, handler in methods.items()}
        self._clients = 0

    async def serve(self, stream: Stream) -> None:
        self._clients += 1
        try:
            with contextlib.suppress(*_GONE):
                async with stream:
                    await self._converse(stream)
        finally:
            self._clients -= 1

    async def _converse(self, stream: Stream) -> None:
        if not system.endpoint.is_from_owner(stream):
            log.warning("refused a connection from another user")
            return
        if self._clients > MAX_CLIENTS:
            await _send(stream, _failure(None, YazsesError(Fault.TOO_MANY_CLIENTS)))
            # Wait for the request, or the client's write would fail before it read the reason.
            if self._clients <= MAX_CLIENTS + MOST_LINGERING:
                with anyio.move_on_after(LINGER_S), contextlib.suppress(anyio.EndOfStream):
                    await stream.receive()
            return
        async for line in _lines(stream):
            if reply := await self._answer(line, stream):
                await _send(stream, reply)

    async def _answer(self, line: bytes | None, stream: Stream) -> wire.Message | None:
        try:
            request = parse_request(line)
        except YazsesError as error:
            return _failure(None, error)
        reply = None
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(_cancel_at_hang_up, stream, tasks.cancel_scope)
            reply = await self._dispatch(request, stream)
            tasks.cancel_scope.cancel()
        if not reply and request.method in self._methods:
            log.info("%s was cancelled: its client hung up", request.method)
        return None if request.id is msgspec.UNSET else reply

    async def _dispatch(self, request: wire.Request, stream: Stream) -> wire.Message:
        async def update(value: object) -> None:
            with contextlib.suppress(*_GONE):
                await _send(stream, wire.Message(method="update", params=value))

        try:
            if request.protocol > wire.PROTOCOL:
                raise YazsesError(Fault.NEWER_PROTOCOL)
            if request.method not in self._methods:
                raise YazsesError(Fault.UNKNOWN_METHOD)
            kind, handler = self._methods[request.method]
            result = await handler(parse_call(request, kind), update)
        except Exception as raised:
            return _failure(request.id, _explained(ungrouped(raised), request.method))
        return wire.Message(id=request.id, result=result)


def _explained(error: BaseException, method: str) -> YazsesError:
    """Log the details, which must not cross the socket, and return an error that may."""
    if not isinstance(error, YazsesError):
        log.error("%s failed", method, exc_info=error)
        return YazsesError(Fault.INTERNAL)
    if error.detail:
        log.warning("%s: %s", method, error)
    return error


def parse_request(line: bytes | None) -> wire.Request:
    if line is None:
        raise YazsesError(Fault.LINE_TOO_LONG)
    try:
        well_formed = msgspec.json.decode(shallow(line), type=msgspec.Raw)
        return msgspec.json.decode(well_formed, type=wire.Request)
    except msgspec.ValidationError as error:
        raise YazsesError(Fault.INVALID_REQUEST) from error
    except ValueError as error:
        raise YazsesError(Fault.PARSE_ERROR) from error


def parse_call(request: wire.Request, kind: type[wire.Call]) -> wire.Call:
    params = bytes(request.params)
    try:
        return msgspec.json.decode(b"{}" if params in (b"null", b"[]") else params, type=kind)
    except ValueError as error:
        raise YazsesError(Fault.INVALID_PARAMS) from error


async def _lines(stream: Stream) -> AsyncIterator[bytes | None]:
    """Yield each line. For one that is too long, yield None at once and skip the rest of it."""
    line: bytearray | None = bytearray()
    async for data in stream:
        for index, part in enumerate(data.split(b"\n")):
            if index:
                if line and line.strip():
                    yield bytes(line)
                line = bytearray()
            if line is not None:
                line += part
                if len(line) > wire.MAX_LINE_BYTES:
                    line = None
                    yield None
    if line and line.strip():
        yield bytes(line)


async def _cancel_at_hang_up(stream: Stream, scope: anyio.CancelScope) -> None:
    await system.endpoint.hang_up_of(stream)
    scope.cancel()


async def _send(stream: Stream, message: wire.Message) -> None:
    await stream.send(msgspec.json.encode(message) + b"\n")


def _failure(request_id: wire.RequestId | msgspec.UnsetType, error: YazsesError) -> wire.Message:
    return wire.Message(id=request_id, error=wire.Error.of(error))
