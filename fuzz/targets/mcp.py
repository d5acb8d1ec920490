"""Lines from an MCP host, through the real bridge, with no daemon behind it.

Every request gets one reply and nothing else does, no call fails unexpectedly, and the bridge
lives on. The mark `Zq7`, which the seeds carry in every field, comes back only in an id.
"""

import functools
import json
from collections import Counter
from types import SimpleNamespace

import msgspec
from yazses.bridge import listing, server

from yazses.faults import Fault

MARK = "Zq7"
LAST = b'{"jsonrpc": "2.0", "id": "last", "method": "ping"}'
WAITING = []
"""Calls run after the last line instead of on threads, so that a find can be repeated."""


def thread(target, **_):
    return SimpleNamespace(start=lambda: WAITING.append(target))


server.threading = SimpleNamespace(Thread=thread, Lock=server.threading.Lock)
listing.list_tools = functools.cache(listing.list_tools)


def check(data):
    written, lines = [], [*data.split(b"\n"), LAST]
    bridge = server.Server(written.append)
    for line in lines:
        bridge.receive(line)
    assert json.loads(written[-1]) == {"jsonrpc": "2.0", "id": "last", "result": {}}
    while WAITING:
        WAITING.pop()()

    assert len(written) <= len(lines)
    answered = Counter()
    for line in written:
        assert b"\n" not in line
        for reply in frame if isinstance(frame := json.loads(line), list) else [frame]:
            answered[reply.pop("id", None)] += 1
            assert reply.pop("jsonrpc") == "2.0" and list(reply) in (["result"], ["error"])
            assert MARK not in str(reply) and Fault.INTERNAL.value not in str(reply)

    messages = list(map(parsed, lines))
    batched = [each for batch in messages if isinstance(batch, list) for each in batch]
    del answered[None]
    assert answered <= ids(messages + batched)
    if "notifications/cancelled" not in str(messages):
        assert ids(each for each in messages if is_request(each)) <= answered


def parsed(line):
    try:
        return msgspec.json.decode(line)
    except (ValueError, RecursionError):
        return None


def is_request(message):
    return isinstance(message, dict) and "method" in message


def ids(messages):
    given = (each.get("id") for each in messages if isinstance(each, dict))
    return Counter(each for each in given if type(each) in (int, str))
