"""Bytes on the daemon's socket, through the real reader and parsers, to handlers that do nothing.

Every reply is fixed text but for its id, the connection outlives any line, and the replies are
the same however the bytes were cut into packets.
"""

import asyncio
import json
import socket

import msgspec

from yazses import tools, wire
from yazses.daemon.server import Server
from yazses.faults import Fault
from yazses.jobs import calls

wire.MAX_LINE_BYTES = 1500  # Within a fuzzer's reach.
LAST = b'\n{"jsonrpc": "2.0", "id": "last", "method": "status"}\n'
REFUSALS = [
    {"message": fault.value, "data": {"fault": fault.code}}
    for fault in Fault
    if fault is not Fault.INTERNAL
]
OURS, THEIRS = socket.socketpair()
RUNNER = asyncio.Runner()


class Stream:
    def __init__(self, packets):
        self.packets, self.sent = packets, b""

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        pass

    async def __aiter__(self):
        for packet in self.packets:
            yield packet

    async def send(self, data):
        self.sent += data

    def extra(self, _attribute):
        return OURS


async def handle(call, update):
    if isinstance(call, wire.CallTool):
        tools.parse(call.name, call.arguments)
    # What got through must be something that the client could have sent.
    assert msgspec.json.decode(msgspec.json.encode(call), type=type(call)) == call
    return wire.Done()


SERVER = Server(dict.fromkeys(calls.Call.__subclasses__(), handle))


def replies_to(packets):
    RUNNER.get_loop().run_until_complete(SERVER.serve(stream := Stream(packets)))
    return stream.sent


def check(data):
    data += LAST
    sent, size = replies_to([data]), 1 + len(data) % 61
    assert sent == replies_to([data[at : at + size] for at in range(0, len(data), size)])
    replies = [json.loads(line) for line in sent.splitlines()]
    assert replies[-1] == {"jsonrpc": "2.0", "id": "last", "result": {}}
    assert len(replies) <= data.count(b"\n")
    for reply in replies:
        assert reply.pop("jsonrpc") == "2.0"
        assert type(reply.pop("id")) in (int, float, str, type(None))
        if reply != {"result": {}}:
            assert -32768 <= reply["error"].pop("code") <= -32000
            assert list(reply) == ["error"] and reply["error"] in REFUSALS
