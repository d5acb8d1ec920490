"""Each limit refuses, in a daemon and a bridge that have little memory to spare.

"At once" is tested without a clock: the refusal comes while the excess is still unsent or waiting.
"""

import contextlib
import json
import signal
import socket

import psutil
import pytest
from yazses.bridge.server import MOST_BATCHED, MOST_CALLS

from tests.rig.bridge import Bridge, refusal
from tests.rig.desktop import Desktop
from tests.rig.processes import wait_until
from tests.rig.speech import spoken
from yazses import nesting, wire
from yazses.client import Connection, YazsesError
from yazses.daemon.server import MAX_CLIENTS
from yazses.faults import Fault
from yazses.jobs.calls import ControlJob, JobStatus, Transcribe
from yazses.jobs.queue import MOST_ACTIVE

SPARE_MIB = 128
MIB = b"x" * (1 << 20)
STATUS = b'{"jsonrpc": "2.0", "id": 7, "method": "status"}\n'
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


def cap(process, spare_mib=SPARE_MIB):
    process = psutil.Process(process.pid)
    most = process.memory_info().data + (spare_mib << 20)
    process.rlimit(psutil.RLIMIT_DATA, (most, most))


def nested(levels):
    """A request that is this deep, with the depth in a member that is ignored."""
    deep = b"[" * (levels - 1) + b"]" * (levels - 1)
    return b'{"jsonrpc": "2.0", "id": 1, "method": "unheard of", "more": %s}' % deep


@pytest.fixture(scope="module")
def shared():
    with Desktop() as desktop:
        desktop.up().start_daemon().client.inject("Warm.")
        cap(desktop.daemon)
        yield desktop
        assert "MemoryError" not in desktop.daemon_output()


@contextlib.contextmanager
def connection(desktop):
    with socket.socket(socket.AF_UNIX) as client, client.makefile("rb") as lines:
        client.settimeout(60)
        client.connect(str(desktop.socket))
        yield client, map(json.loads, lines)


def test_a_line_larger_than_the_daemons_memory(desk):
    with connection(desk) as (client, replies):
        client.sendall(MIB + b"x")
        assert next(replies)["error"]["data"]["fault"] == "line_too_long"
        for _ in range(2 * SPARE_MIB):
            client.sendall(MIB)
        client.sendall(b"\n" + STATUS)
        assert next(replies)["id"] == 7


def test_a_line_larger_than_the_bridges_memory(desk):
    cap((bridge := Bridge(desk)).process)
    bridge.process.stdin.write(MIB * 2)
    assert bridge.receive()["error"]["code"] == -32700
    for _ in range(2 * SPARE_MIB):
        bridge.process.stdin.write(MIB)
    bridge.write(b"")
    assert bridge.request("ping")["result"] == {}


def test_nesting(desk):
    cap((bridge := Bridge(desk)).process)
    with connection(desk) as (client, replies):
        for levels, code in (nesting.DEEPEST, -32601), (nesting.DEEPEST + 1, -32700), (5e5, -32700):
            client.sendall(nested(int(levels)) + b"\n")
            bridge.write(nested(int(levels)))
            assert next(replies)["error"]["code"] == bridge.receive()["error"]["code"] == code


def test_clients(desk):
    with contextlib.ExitStack() as stack:
        for _ in range(MAX_CLIENTS):
            client, replies = stack.enter_context(connection(desk))
            client.sendall(STATUS)
            assert "result" in next(replies)
        for _ in range(50):
            with pytest.raises(YazsesError, match="too many clients"):
                desk.client.status()
    wait_until(lambda: desk.yazses("status").returncode == 0, "room for a client")


def test_jobs(desk):
    def ask(call):
        with Connection(desk.socket) as connection:
            return connection.call(call, JobStatus)

    call = Transcribe([str(spoken("Continue."))], background=True)
    desk.client.record("start")  # No job moves while the microphone is open.
    jobs = [ask(call) for _ in range(MOST_ACTIVE)]
    for _ in range(50):
        with pytest.raises(YazsesError) as refused:
            ask(call)
        assert refused.value.fault is Fault.QUEUE_FULL
    for job in jobs:
        assert ask(ControlJob(job.id, "cancel")).state == "cancelled"
    desk.client.record("cancel")


def test_calls_in_one_bridge(desk):
    cap((bridge := Bridge(desk)).process, SPARE_MIB + 8 * MOST_CALLS)  # Each thread has a stack.
    desk.daemon.send_signal(signal.SIGSTOP)  # So that no call ends.
    try:
        ids = [bridge.start_call("transcribe", path="/none.wav") for _ in range(MOST_CALLS + 1)]
        first = bridge.receive()
    finally:
        desk.daemon.send_signal(signal.SIGCONT)
    assert (first["id"], refusal(first["result"])) == (ids[-1], Fault.QUEUE_FULL.value)
    assert {refusal(bridge.result()) for _ in range(MOST_CALLS)} == {Fault.FILE_NOT_FOUND.value}


def test_a_batch(desk):
    cap((bridge := Bridge(desk, "2025-03-26")).process)
    bridge.write(json.dumps([PING] * MOST_BATCHED).encode())
    assert len(bridge.receive()) == MOST_BATCHED
    for batch in ([PING] * (MOST_BATCHED + 1), [0] * 500_000):
        bridge.write(json.dumps(batch, separators=",:").encode())
        assert bridge.receive()["error"]["code"] == -32600


@pytest.mark.parametrize(
    ("method", "most"),
    [
        ("inject", wire.MAX_INJECTED_CHARACTERS),
        ("say", wire.MAX_SPOKEN_CHARACTERS),
        ("ask", wire.MAX_QUESTION_CHARACTERS),
    ],
)
def test_text_over_its_limit_is_refused(desk, method, most):
    with pytest.raises(YazsesError, match="limits"):
        getattr(desk.client, method)("x" * (most + 1))
    assert desk.typed() == ""


@pytest.mark.parametrize("name", ["grammars/huge.txt", "vocabulary.txt"])
def test_a_file_larger_than_the_daemons_memory(desk, name):
    (file := desk.config_dir / name).parent.mkdir(parents=True, exist_ok=True)
    with file.open("wb") as huge:
        huge.truncate(1 << 32)
    desk.client.inject("Still typing.")
    file.unlink()
    assert desk.typed() == "Still typing."
    desk.notifications.wait_for(Fault.BAD_WORDS_FILE.value)
    assert f"{name} is over 1 MiB" in desk.log_file.read_text()


@pytest.mark.parametrize("start", ["{} -> text: ", "{} -> keys: ", "[symbols]\n{} -> \x01"])
def test_a_grammar_within_the_limit_cannot_multiply_itself(desk, start):
    wordings = "|".join(f"w{number}" for number in range(5000))
    (file := desk.config_dir / "grammars/wide.txt").parent.mkdir(parents=True, exist_ok=True)
    file.write_text(start.format(wordings) + "a " * 200_000)
    try:
        desk.client.inject("Still typing.")
    finally:
        file.unlink()
    assert (desk.typed(), desk.notifications.shown) == ("Still typing.", [])
