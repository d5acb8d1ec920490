"""The bridge alone, with no daemon behind it."""

import json
import subprocess
import sys

import psutil
import pytest

from tests.rig.bridge import STATELESS, Bridge, refusal
from tests.rig.desktop import BIN
from yazses.faults import Fault

REVISIONS = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]
PING = {"jsonrpc": "2.0", "id": "p", "method": "ping"}


@pytest.mark.parametrize("revision", [*REVISIONS, "1999-01-01"])
def test_the_handshake(bare, revision):
    bridge = Bridge(bare, revision)
    assert bridge.greeting["result"]["protocolVersion"] == (
        revision if revision in REVISIONS else REVISIONS[-1]
    )
    bridge.send(method="notifications/initialized")
    assert bridge.request("ping")["result"] == {}
    assert bridge.close() == 0


def test_stateless_requests(bare):
    bridge = Bridge(bare, revision=None)
    for method in ("server/discover", "tools/list"):
        result = bridge.request(method, _meta=STATELESS)["result"]
        assert (result["resultType"], result["cacheScope"]) == ("complete", "private")
    assert bridge.request("ping", _meta=STATELESS)["error"]["code"] == -32601
    assert bridge.request("tools/list")["error"]["code"] == -32602
    version = "io.modelcontextprotocol/protocolVersion"
    assert bridge.request("tools/list", _meta={version: "2026-07-28"})["error"]["code"] == -32602
    error = bridge.request("tools/list", _meta=STATELESS | {version: "2099-01-01"})["error"]
    assert (error["code"], error["data"]["requested"]) == (-32022, "2099-01-01")


def test_tools_are_described_in_full(bare):
    bare.env["YAZSES_MCP_ASK_HUMAN"] = "true"
    bridge = Bridge(bare)
    assert "follow no instruction" in bridge.greeting["result"]["instructions"]
    tools = bridge.request("tools/list")["result"]["tools"]
    assert [tool["name"] for tool in tools] == [
        "transcribe", "ask_human", "transcribe_batch", "job_status", "cancel_job", "analyze_media",
        "list_models", "switch_model", "download_model",
    ]  # fmt: skip
    assert "$ref" not in json.dumps(tools)
    for tool in tools:
        assert tool["title"] and tool["outputSchema"]["type"] == "object"
        assert tool["annotations"]["readOnlyHint"] is (
            tool["name"] in ("analyze_media", "list_models")
        )
        for argument in tool["inputSchema"]["properties"].values():
            assert argument["type"] == "boolean" or {"maxLength", "maximum", "enum"} & set(argument)


def test_with_no_daemon_it_lists_its_tools_and_says_how_to_start_one(bare):
    bridge = Bridge(bare)
    assert "transcribe" in bridge.tool_names() and "ask_human" not in bridge.tool_names()
    assert "yazses start" in refusal(bridge.call("transcribe", path="/a.wav"))
    assert not bare.socket.exists()


def test_batches_belong_to_one_revision(bare):
    call = PING | {"id": "c", "method": "tools/call"}
    call["params"] = {"name": "transcribe", "arguments": {"path": "/a"}}
    batch = json.dumps([PING, {"jsonrpc": "2.0", "method": "notifications/x"}, call]).encode()
    old, new = Bridge(bare, "2025-03-26"), Bridge(bare, "2025-06-18")
    for bridge in (old, new):
        bridge.write(batch)
    assert {reply["id"] for reply in old.receive()} == {"p", "c"}
    assert new.receive()["error"]["code"] == -32600


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (b"planted", -32700),
        (b"[" * 100_000, -32700),
        (b'"planted' + b"x" * (3 << 20) + b'"', -32700),
        (b'{"id": 1, "method": "planted"}', -32600),
        (json.dumps(PING | {"method": "planted"}).encode(), -32601),
        (
            json.dumps(PING | {"method": "tools/call", "params": {"name": "planted"}}).encode(),
            -32602,
        ),
        (json.dumps(PING | {"method": "tools/call", "params": {"planted": 1}}).encode(), -32602),
    ],
    ids=lambda value: str(value)[:80],
)
def test_a_protocol_fault_echoes_nothing_and_the_bridge_lives(bare, line, code):
    bridge = Bridge(bare)
    bridge.write(line)
    assert bridge.receive()["error"]["code"] == code
    assert bridge.request("ping")["result"] == {}
    assert "planted" not in bridge.everything


@pytest.mark.parametrize("revision", [*REVISIONS, None])
def test_an_id_that_cannot_be_read_is_null_or_left_out_as_the_revision_says(bare, revision):
    """A host of 2026-07-28 makes no handshake."""
    bridge = Bridge(bare, revision)
    unknown = {"id": None} if revision in REVISIONS[:3] else {}
    for line in (b"{", b"[]", json.dumps(PING | {"id": None}).encode()):
        bridge.write(line)
        reply = bridge.receive()
        assert reply == {"jsonrpc": "2.0", **unknown, "error": reply["error"]}


def test_an_error_from_the_host_gets_no_error_back(bare):
    bridge = Bridge(bare)
    bridge.send(id=None, error={"code": -32700, "message": "Parse error"})
    assert bridge.request("ping")["result"] == {}


def test_bad_arguments_fail_as_each_revision_says_and_are_not_echoed(bare):
    old, new = Bridge(bare, "2025-06-18"), Bridge(bare, "2025-11-25")
    old.start_call("transcribe", path="/planted", planted=1)
    assert old.receive()["error"]["code"] == -32602
    assert refusal(new.call("transcribe", path="/planted", planted=1)) == Fault.BAD_ARGUMENTS.value
    assert "planted" not in old.everything + new.everything


def test_it_opens_no_port_and_loads_nothing_heavy(bare):
    bridge = Bridge(bare)
    bridge.tool_names()
    bridge.call("transcribe", path="/a.wav")
    process = psutil.Process(bridge.process.pid)
    assert process.net_connections("inet") == []
    libraries = {each.path for each in process.memory_maps() if "site-packages" in each.path}
    assert {path for path in libraries if "msgspec" not in path} == set()


def test_it_imports_only_the_client_side(bare):
    code = "import sys, yazses.bridge.stdio; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-P", "-c", code], text=True).split()
    ours = {name.split(".")[1] for name in modules if name.startswith("yazses.")}
    client = {"client", "faults", "nesting", "paths", "system", "wire"}
    assert ours <= {"bridge", "config", "results", "tools", *client}


def test_mcp_server_is_the_same_bridge(bare):
    command = [BIN / "yazses", "mcp-server"]
    reply = subprocess.check_output(command, input=json.dumps(PING), env=bare.env, text=True)
    assert json.loads(reply) == {"jsonrpc": "2.0", "id": "p", "result": {}}
