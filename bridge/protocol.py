"""MCP's messages, and what differs between its revisions."""

import re
from typing import Any, TypeVar

import msgspec
from msgspec import UNSET, Struct, UnsetType

Json = dict[str, Any]
T = TypeVar("T")

HANDSHAKE_REVISIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
STATELESS_REVISIONS = ("2026-07-28",)
BATCHING_REVISION = "2025-03-26"
META = "io.modelcontextprotocol/"

PARSE_ERROR = -32700, "The line is not JSON, or is over 1 MiB."
INVALID_REQUEST = -32600, "Not a JSON-RPC 2.0 request that this revision allows."
UNKNOWN_METHOD = -32601, "No such method."
INVALID_PARAMS = -32602, "The parameters do not fit the method."
NO_REVISION = (
    -32602,
    "Send `initialize` first, or the protocol version and capabilities in `_meta`.",
)
UNSUPPORTED_REVISION = -32022, "Unsupported protocol version."


class ProtocolError(Exception):
    def __init__(self, code: int, message: str, data: Json | None = None) -> None:
        super().__init__(message)
        self.body = {"code": code, "message": message} | ({"data": data} if data else {})


class Incoming(Struct):
    """A request, a notification, or the host's reply to a request of ours."""

    jsonrpc: str
    id: int | str | UnsetType = UNSET
    method: str | UnsetType = UNSET
    params: Json | None = None
    result: Json | UnsetType = UNSET
    error: Json | UnsetType = UNSET


class Implementation(Struct):
    name: str = ""


class Capabilities(Struct):
    elicitation: Json | None = None


class Peer(Struct, rename="camel"):
    """The host, as `initialize` or one request's `_meta` describes it."""

    protocol_version: str
    capabilities: Capabilities = msgspec.field(default_factory=Capabilities)
    client_info: Implementation = msgspec.field(default_factory=Implementation)

    @property
    def stateless(self) -> bool:
        return self.protocol_version in STATELESS_REVISIONS

    @property
    def shows_forms(self) -> bool:
        """An empty capability means that the host shows forms. It may instead offer only URLs."""
        modes = self.capabilities.elicitation
        known = self.protocol_version >= "2025-06-18"
        return known and modes is not None and ("form" in modes or "url" not in modes)

    @property
    def wants_bad_arguments_as_results(self) -> bool:
        return self.protocol_version >= "2025-11-25"


class CallMeta(Struct, rename="camel"):
    progress_token: int | str | None = None


class CallParams(Struct, rename="camel"):
    name: str
    arguments: Json | None = None
    meta: CallMeta = msgspec.field(default_factory=CallMeta, name="_meta")
    request_state: str = ""
    input_responses: dict[str, Json] = {}


def unknown_id(peer: Peer | None) -> Json:
    """Return the `id` field for an error about a request whose id could not be read. It is left out
    from revision 2025-11-25 on, and is JSON-RPC's null before that."""
    return {"id": None} if peer and peer.protocol_version < "2025-11-25" else {}


def greeted_by(params: Json) -> Peer:
    peer = convert(params, Peer)
    if peer.protocol_version not in HANDSHAKE_REVISIONS:
        peer.protocol_version = HANDSHAKE_REVISIONS[0]
    return peer


def named_in(params: Json) -> Peer | None:
    """Return the host that a stateless request describes, or None for any other request."""
    meta = params.get("_meta")
    if not isinstance(meta, dict) or (revision := meta.get(f"{META}protocolVersion")) is None:
        return None
    if isinstance(revision, str) and revision not in STATELESS_REVISIONS:
        # The revision requires this echo. Only something shaped like a version gets it.
        requested = revision if re.fullmatch(r"v?[0-9.-]{1,16}", revision) else ""
        data = {"supported": [*STATELESS_REVISIONS, *HANDSHAKE_REVISIONS], "requested": requested}
        raise ProtocolError(*UNSUPPORTED_REVISION, data)
    described = {
        "protocolVersion": revision,
        "capabilities": meta.get(f"{META}clientCapabilities"),
        "clientInfo": meta.get(f"{META}clientInfo", {}),
    }
    return convert(described, Peer)


def convert(params: Json, kind: type[T]) -> T:
    try:
        return msgspec.convert(params, kind)
    except msgspec.ValidationError as error:
        raise ProtocolError(*INVALID_PARAMS) from error
