"""The bridge's routing, around calls that misbehave."""

import json
import queue
import threading

import pytest
from yazses.bridge.call import Call
from yazses.bridge.server import Server

from yazses.core.faults import Fault


@pytest.fixture
def bridge():
    def send(request_id, method, **params):
        message = {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}
        server.receive(json.dumps(message).encode())

    def receive():
        return json.loads(written.get(timeout=30))

    server = Server((written := queue.Queue()).put)
    send(0, "initialize", protocolVersion="2025-11-25")
    receive()
    return send, receive


def test_a_failure_in_the_bridge_is_fixed_text(bridge, monkeypatch, capsys):
    def fail(_call):
        raise OSError("/home/planted/secret")

    send, receive = bridge
    monkeypatch.setattr(Call, "run", fail)
    send(1, "tools/call", name="transcribe")
    reply = receive()
    assert reply["result"]["content"][0]["text"] == Fault.INTERNAL.value
    assert "planted" not in f"{reply} {capsys.readouterr()}"


def test_a_call_that_waits_holds_up_no_other(bridge, monkeypatch):
    send, receive = bridge
    both = threading.Barrier(2, timeout=10)
    monkeypatch.setattr(Call, "run", lambda _call: {"arrived": both.wait()})
    send(1, "tools/call", name="transcribe")
    send(2, "tools/call", name="transcribe")
    assert {receive()["result"].get("arrived") for _ in range(2)} == {0, 1}
