"""The socket of a real daemon, used well and badly."""

import contextlib
import json
import socket

import pytest

from yazses import wire

STATUS = b'{"jsonrpc": "2.0", "id": 7, "method": "status"}\n'


@pytest.fixture
def connect(desk):
    with contextlib.ExitStack() as stack:

        def connect():
            client = stack.enter_context(socket.socket(socket.AF_UNIX))
            client.settimeout(20)
            client.connect(str(desk.socket))
            return client, stack.enter_context(client.makefile("rb"))

        yield connect


def request(method, **members):
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, **members}).encode()


def test_the_socket_is_owner_only(desk):
    assert desk.socket.stat().st_mode & 0o777 == 0o600
    assert desk.socket.parent.stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (b"planted", -32700),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "\xff planted"}', -32700),
        (b"[" * 100_000, -32700),
        (b'["planted"]', -32600),
        (request("status", protocol=wire.PROTOCOL + 1), -32600),
        (request("planted"), -32601),
        (request("record", params={"action": "planted"}), -32602),
        (request("status", params={"planted": 1}), -32602),
        (request("last", params={"n": 21}), -32000),
    ],
    ids=lambda value: str(value)[:60],
)
def test_a_bad_line_gets_an_error_and_the_connection_lives(connect, line, code):
    client, replies = connect()
    client.sendall(line + b"\n" + STATUS)
    error = next(replies)
    assert json.loads(error)["error"]["code"] == code
    assert b"planted" not in error
    assert json.loads(next(replies))["result"]["protocol"] == wire.PROTOCOL


def test_a_long_line_is_refused_before_it_ends(connect):
    client, replies = connect()
    client.sendall(b"x" * (wire.MAX_LINE_BYTES + 1))
    assert json.loads(next(replies))["error"]["data"] == {"fault": "line_too_long"}
    client.sendall(b"the rest of it\n" + STATUS)
    assert json.loads(next(replies))["id"] == 7


def test_a_client_that_has_finished_writing_gets_its_reply(connect):
    client, replies = connect()
    client.sendall(STATUS)
    client.shutdown(socket.SHUT_WR)
    assert [json.loads(line)["id"] for line in replies] == [7]


def test_clients_that_stall_hold_up_no_one(connect):
    connect()[0].sendall(b'{"half a line')
    deaf, _ = connect()
    deaf.settimeout(1)
    with pytest.raises(TimeoutError):
        deaf.sendall(STATUS * 200_000)
    others = [connect() for _ in range(100)]
    for client, _ in others:
        client.sendall(STATUS)
    assert all(json.loads(next(replies))["result"]["state"] == "idle" for _, replies in others)
