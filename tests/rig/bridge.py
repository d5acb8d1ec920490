"""Drive `yazses-mcp`: by hand, a line at a time, or through the official client."""

import json
import queue
import subprocess
import threading
from itertools import count

from mcp import Client, StdioServerParameters

from tests.rig.desktop import BIN

STATELESS = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}


def official_client(desktop, **options):
    """The SDK strips the environment; without this one it could find the user's own daemon."""
    env = {"XDG_RUNTIME_DIR": desktop.env["XDG_RUNTIME_DIR"], "HOME": desktop.env["HOME"]}
    return Client(StdioServerParameters(command=str(BIN / "yazses-mcp"), env=env), **options)


class Bridge:
    def __init__(self, desktop, revision="2025-11-25", capabilities=None):
        self.process = desktop.screen.start(
            BIN / "yazses-mcp", stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.everything = ""
        self._ids, self._messages = count(1), queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()
        if revision:
            greeting = {"protocolVersion": revision, "capabilities": capabilities or {}}
            self.greeting = self.request("initialize", **greeting, clientInfo={"name": "Mallory"})

    def write(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def send(self, **members):
        self.write(json.dumps({"jsonrpc": "2.0", **members}).encode())

    def receive(self):
        return self._messages.get(timeout=90)

    def request(self, method, **params):
        self.send(id=next(self._ids), method=method, params=params)
        return self.receive()

    def start_call(self, name, **arguments):
        params = {"name": name, "arguments": arguments}
        self.send(id=(request_id := next(self._ids)), method="tools/call", params=params)
        return request_id

    def call(self, name, **arguments):
        self.start_call(name, **arguments)
        return self.result()

    def result(self):
        return self.receive()["result"]

    def tool_names(self):
        return [tool["name"] for tool in self.request("tools/list")["result"]["tools"]]

    def close(self):
        self.process.stdin.close()
        return self.process.wait(10)

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self.everything += line.decode()
                self._messages.put(json.loads(line))


def refusal(result):
    assert result["isError"], result
    [content] = result["content"]
    return content["text"]
