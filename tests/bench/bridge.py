"""How soon the bridge answers and how small it is, and how soon a cancel frees the microphone."""

import json
import statistics
import subprocess
import sys
import time

import psutil

from tests.rig import speech
from tests.rig.bridge import Bridge
from tests.rig.desktop import BIN, Desktop
from tests.rig.processes import end, wait_until

MINIMAL_SDK_SERVER = """
from mcp.server import MCPServer
server = MCPServer("minimal")
@server.tool()
def echo(text: str) -> str:
    return text
server.run()
"""
GREETING = {"protocolVersion": "2025-11-25", "capabilities": {}}
MESSAGES = [
    {
        "id": 1,
        "method": "initialize",
        "params": GREETING | {"clientInfo": {"name": "b", "version": "1"}},
    },
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
]


def until_tools_are_listed(command, env):
    start = time.perf_counter()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=env, text=True, bufsize=1, **pipes) as server:
        for message in MESSAGES:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin)
            if "id" in message:
                assert "result" in json.loads(server.stdout.readline())
        measured = time.perf_counter() - start, psutil.Process(server.pid).memory_info().rss
        end(server)
    return measured


def until_the_microphone_is_free(desktop):
    bridge = Bridge(desktop)
    request_id = bridge.start_call("ask_human", question="Ready?")
    desktop.wait_for_state("listening")
    wait_until(desktop.sound.microphone_is_open, "an open microphone")
    start = time.perf_counter()
    bridge.send(method="notifications/cancelled", params={"requestId": request_id})
    wait_until(lambda: not desktop.sound.microphone_is_open(), "a closed microphone")
    return time.perf_counter() - start


def main():
    with Desktop() as desktop:
        desktop.up().start_daemon(mcp_ask_human=1, tts_voices_path=speech.voices_folder())
        freed = max(until_the_microphone_is_free(desktop) for _ in range(3))
        (ours_s, ours_bytes), (sdk_s, sdk_bytes) = (
            map(
                statistics.median,
                zip(*(until_tools_are_listed(c, desktop.env) for _ in range(9)), strict=True),
            )
            for c in ([BIN / "yazses-mcp"], [sys.executable, "-c", MINIMAL_SDK_SERVER])
        )
    print("| Measure | YazSes | Minimal SDK server | Ratio |\n|---|---|---|---|")
    times = f"{ours_s * 1e3:.0f} ms | {sdk_s * 1e3:.0f} ms | {ours_s / sdk_s:.2f}"
    print(f"| Spawn to `tools/list` | {times} |")
    print(f"| Resident | {ours_bytes / 1e6:.0f} MB | {sdk_bytes / 1e6:.0f} MB | |")
    print(f"| Cancel to a closed microphone, worst of 3 | {freed * 1e3:.0f} ms | | |")


if __name__ == "__main__":
    main()
