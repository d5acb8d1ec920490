"""The daemon's side of a call, in this process, with a failure planted at each stage in turn."""

import contextlib
import json
import threading

import anyio
import numpy as np
import pytest
from anyio.abc import SocketListener

from yazses import system, wire
from yazses.agents import file_tools, playback
from yazses.config.current import Configuration
from yazses.config.schema import Feedback, Mcp, Settings
from yazses.daemon.main import Daemon
from yazses.daemon.server import Server
from yazses.desktop import microphone, speaker
from yazses.dictation.coordinator import Coordinator
from yazses.faults import Fault, YazsesError

SETTINGS = Settings(
    mcp=Mcp(ask_human=True, ask_human_per_hour=1, answer_by_hold_only=True),
    feedback=Feedback(cues=False, notifications=False),
)
ASK = "ask_human", {"question": "Why?", "timeout_s": 0.01}


class QuietVoice:
    def __init__(self, settings):
        pass

    def speak(self, text):
        yield np.zeros(10, np.float32)


def fail(*_, **__):
    raise OSError("/home/planted/secret")


@pytest.fixture(autouse=True)
def devices(home, monkeypatch):
    monkeypatch.setattr(playback, "Voice", QuietVoice)
    monkeypatch.setattr(speaker, "play", lambda sounds, stop: list(sounds))
    monkeypatch.setattr(microphone.Microphone, "check", lambda self: None)


@contextlib.asynccontextmanager
async def daemon(tmp_path):
    async def call(name, arguments):
        params = {"name": name, "arguments": arguments, "session": "s" * 16}
        request = {"jsonrpc": "2.0", "id": 1, "method": "call_tool", "params": params}
        async with await anyio.connect_unix(tmp_path / "s") as client:
            await client.send(json.dumps(request).encode())
            await client.send_eof()
            sent = b"".join([data async for data in client])
        assert b"planted" not in sent
        return json.loads(sent.splitlines()[-1])

    with anyio.fail_after(20):
        async with anyio.create_task_group() as tasks:
            server = Server(Daemon(SETTINGS, tasks).methods())
            listener = await SocketListener.from_socket(system.ipc.listen(tmp_path / "s", 1))
            tasks.start_soon(listener.serve, server.serve)
            yield call
            tasks.cancel_scope.cancel()
    await listener.aclose()


@pytest.mark.parametrize(
    ("owner", "stage"),
    [
        (QuietVoice, "__init__"),
        (QuietVoice, "speak"),
        (microphone.Microphone, "check"),
        (speaker, "play"),
        (Coordinator, "listen"),
        (file_tools, "open_regular"),
    ],
)
async def test_a_failure_at_any_stage_is_fixed_text(tmp_path, monkeypatch, caplog, owner, stage):
    monkeypatch.setattr(owner, stage, fail)
    async with daemon(tmp_path) as call:
        reply = await (call("transcribe", {"path": "/a"}) if owner is file_tools else call(*ASK))
    assert reply["error"]["message"] == Fault.INTERNAL.value
    assert "planted" in caplog.text


async def test_a_models_path_does_not_cross_the_socket(tmp_path, monkeypatch, caplog):
    def broken(*_):
        raise YazsesError(Fault.BAD_MODEL, "/home/planted/model.")

    monkeypatch.setattr(QuietVoice, "__init__", broken)
    async with daemon(tmp_path) as call:
        assert (await call(*ASK))["error"]["message"] == Fault.BAD_MODEL.value
    assert "planted" in caplog.text


async def test_a_long_question_is_refused(tmp_path):
    async with daemon(tmp_path) as call:
        reply = await call("ask_human", {"question": "x" * 501, "timeout_s": 0.01})
    assert reply["error"]["data"]["fault"] == "bad_arguments"


async def test_callers_who_arrive_together_make_the_label_once(monkeypatch):
    made, all_waiting = [], threading.Event()
    monkeypatch.setattr(QuietVoice, "__init__", lambda *_: all_waiting.wait(10) and None)
    monkeypatch.setattr(QuietVoice, "speak", lambda _, text: made.append(text) or [])
    voice = playback.VoicePlayer(Configuration(SETTINGS))
    async with anyio.create_task_group() as tasks:
        for _ in range(5):
            tasks.start_soon(voice.prepare, "Label")
        await anyio.wait_all_tasks_blocked()
        all_waiting.set()
    assert made == ["Label"]


async def test_only_a_question_that_made_a_sound_is_charged(tmp_path, monkeypatch):
    async with daemon(tmp_path) as call:
        with monkeypatch.context() as broken:
            broken.setattr(speaker, "play", fail)
            assert "error" in await call(*ASK)
        assert (await call(*ASK))["result"]["status"] == "no_answer"
        assert (await call(*ASK))["error"]["data"]["fault"] == "budget_spent"


async def test_listening_ends_at_the_cap_whatever_was_asked(tmp_path, monkeypatch):
    assert wire.LONGEST_ANSWER_S == 120
    monkeypatch.setattr(wire, "LONGEST_ANSWER_S", 0.05)
    async with daemon(tmp_path) as call:
        reply = await call("ask_human", {"question": "Why?", "timeout_s": 1e9})
    assert reply["result"]["status"] == "no_answer"
