"""Route the host's messages. Quick ones are answered in turn; each tool call gets a thread."""

import secrets
import sys
import threading
from collections.abc import Callable
from itertools import count

import msgspec
from msgspec import UNSET

from yazses.faults import Fault, YazsesError
from yazses.nesting import shallow

from . import listing, protocol, results
from .call import Call
from .protocol import Incoming, Json, Peer, ProtocolError

MOST_CALLS = 64
MOST_BATCHED = 256
CACHING = {"ttlMs": 5000, "cacheScope": "private"}

Respond = Callable[[Json | None], None]
"""This is called once for each message, with None if the message gets no reply."""


class Server:
    def __init__(self, write: Callable[[bytes], None]) -> None:
        self.session = secrets.token_urlsafe(16)
        self._write = write
        self._greeted: Peer | None = None
        self._calls: dict[int | str, Call] = {}
        self._form_ids = (f"consent-{number}" for number in count(1))

    def receive(self, line: bytes) -> None:
        try:
            message = msgspec.json.decode(shallow(line))
        except ValueError:
            self.send(self._error(None, ProtocolError(*protocol.PARSE_ERROR)))
            return
        revision = self._greeted and self._greeted.protocol_version
        is_batch = isinstance(message, list) and 0 < len(message) <= MOST_BATCHED
        if is_batch and revision == protocol.BATCHING_REVISION:
            respond = self._gather(len(message))
            for each in message:
                self._route(each, respond)
        else:
            self._route(message, lambda reply: self.send(reply) if reply else None)

    def send(self, message: Json) -> None:
        self._write(msgspec.json.encode({"jsonrpc": "2.0", **message}))

    def _gather(self, expected: int) -> Respond:
        outcomes: list[Json | None] = []
        lock = threading.Lock()

        def respond(reply: Json | None) -> None:
            with lock:
                outcomes.append(reply)
                if len(outcomes) == expected and any(outcomes):
                    replies = [{"jsonrpc": "2.0", **each} for each in outcomes if each]
                    self._write(msgspec.json.encode(replies))

        return respond

    def _route(self, raw: object, respond: Respond) -> None:
        try:
            message = msgspec.convert(raw, Incoming)
        except msgspec.ValidationError:
            message = Incoming("")
        is_reply = (
            isinstance(raw, dict) and "method" not in raw and raw.keys() & {"result", "error"}
        )
        # Not even a malformed reply is answered: two peers could trade errors for ever.
        if not is_reply and (message.jsonrpc != "2.0" or message.method is UNSET):
            given = raw.get("id") if isinstance(raw, dict) else None
            known = given if type(given) in (int, str) else None
            respond(self._error(known, ProtocolError(*protocol.INVALID_REQUEST)))
        elif message.method is UNSET or message.id is UNSET:
            self._take_note(message)
            respond(None)
        else:
            try:
                self._request(message.id, message.method, message.params or {}, respond)
            except ProtocolError as error:
                respond(self._error(message.id, error))

    def _take_note(self, message: Incoming) -> None:
        cancels = message.method == "notifications/cancelled"
        for request_id, call in list(self._calls.items()):
            if cancels and (message.params or {}).get("requestId") == request_id:
                call.cancel()
            elif message.id == call.form_id:
                call.form_replies.put(None if message.result is UNSET else message.result)

    def _request(self, request_id: int | str, method: str, params: Json, respond: Respond) -> None:
        about = {"capabilities": listing.CAPABILITIES, "instructions": listing.INSTRUCTIONS}
        peer = None if method == "initialize" else protocol.named_in(params) or self._greeted
        result: Json
        match method:
            case "initialize":
                self._greeted = protocol.greeted_by(params)
                revision = self._greeted.protocol_version
                result = {"protocolVersion": revision, "serverInfo": listing.SERVER_INFO, **about}
            case "ping" if not (peer and peer.stateless):
                result = {}
            case "server/discover" if peer and peer.stateless:
                revisions = [*protocol.STATELESS_REVISIONS, *protocol.HANDSHAKE_REVISIONS]
                result = {"supportedVersions": revisions, **about, **CACHING}
            case "tools/list" if peer:
                result = {"tools": listing.list_tools(), **(CACHING if peer.stateless else {})}
            case "tools/call" if peer:
                self._start_call(request_id, peer, params, respond)
                return
            case "server/discover" | "tools/list" | "tools/call":
                raise ProtocolError(*protocol.NO_REVISION)
            case _:
                raise ProtocolError(*protocol.UNKNOWN_METHOD)
        respond(_result(request_id, result, peer))

    def _start_call(
        self, request_id: int | str, peer: Peer, params: Json, respond: Respond
    ) -> None:
        call = Call(self, peer, protocol.convert(params, protocol.CallParams), next(self._form_ids))
        if request_id in self._calls:
            raise ProtocolError(*protocol.INVALID_REQUEST)
        if len(self._calls) >= MOST_CALLS:
            respond(_result(request_id, results.failure(YazsesError(Fault.QUEUE_FULL)), peer))
            return

        def run() -> None:
            try:
                reply = _result(request_id, call.run(), peer)
            except ProtocolError as error:
                reply = self._error(request_id, error)
            except Exception as error:  # Hosts keep stderr, so even there only its type is shown.
                print(f"yazses-mcp: a call failed with {type(error).__name__}", file=sys.stderr)
                reply = _result(request_id, results.failure(YazsesError(Fault.INTERNAL)), peer)
            del self._calls[request_id]
            respond(None if call.cancelled else reply)

        self._calls[request_id] = call
        threading.Thread(target=run, daemon=True).start()

    def _error(self, request_id: object, error: ProtocolError) -> Json:
        about = protocol.unknown_id(self._greeted) if request_id is None else {"id": request_id}
        return {**about, "error": error.body}


def _result(request_id: int | str, result: Json, peer: Peer | None) -> Json:
    if peer and peer.stateless:
        meta = {f"{protocol.META}serverInfo": listing.SERVER_INFO}
        result = {"resultType": "complete", "_meta": meta, **result}
    return {"id": request_id, "result": result}
