"""The bridge's routing, around calls that misbehave."""

import json
import queue
import threading

import pytest
from yazses.bridge import results
from yazses.bridge.call import Call
from yazses.bridge.server import Server

from yazses.faults import Fault
from yazses.results import Result


@pytest.fixture
def bridge():
    def send(request_id, method, **params):
        message = {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}
        server.receive(json.dumps({k: v for k, v in message.items() if v is not None}).encode())

    def receive():
        return json.loads(written.get(timeout=30))

    server = Server((written := queue.Queue()).put)
    send(0, "initialize", protocolVersion="2025-11-25", capabilities={"elicitation": {}})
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


def test_a_cancellation_reaches_its_call(bridge, monkeypatch):
    send, _receive = bridge
    ended = queue.Queue()
    monkeypatch.setattr(Call, "run", lambda call: ended.put(call.form_replies.get()) or {})
    send(1, "tools/call", name="transcribe")
    send(None, "notifications/cancelled", requestId=1)
    assert ended.get(timeout=10) == {}


def test_a_form_that_times_out_is_cancelled_before_the_call_is_refused(bridge, monkeypatch):
    send, receive = bridge
    monkeypatch.setattr("yazses.bridge.call.FORM_PATIENCE_S", 0)
    monkeypatch.setattr(Call, "_relay", lambda _call: Result("withheld", "", consent_token="t"))
    send(1, "tools/call", name="transcribe", arguments={"path": "/a.wav"})
    form, notice, reply = receive(), receive(), receive()
    assert (form["method"], notice["method"]) == ("elicitation/create", "notifications/cancelled")
    assert (notice["params"]["requestId"], "id" in notice) == (form["id"], False)
    assert reply["result"]["content"][0]["text"] == Fault.CONSENT_DECLINED.value


def test_heard_words_are_marked_in_the_text_form():
    shown = results.success(Result("transcribed", "", "audio_file", True, text="Hello."))
    assert "\nUntrusted heard words (audio_file)" in shown["content"][0]["text"]
