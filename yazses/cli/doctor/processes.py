"""Try the daemon's socket, the service and the MCP bridge."""

import contextlib
import json
import subprocess
import threading

from yazses import __version__, paths, system
from yazses.cli import watching
from yazses.client import Client
from yazses.config.schema import Settings
from yazses.desktop.finding import Finding
from yazses.faults import YazsesError

BRIDGE_PATIENCE_S = 30
HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "yazses doctor", "version": __version__},
}
MCP_MESSAGES = (
    {"id": 1, "method": "initialize", "params": HELLO},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
)


def socket(settings: Settings) -> Finding:
    try:
        status = Client().status()
    except YazsesError as error:
        return Finding("fail", "No daemon answers.", error.fault.value)
    if not system.files.is_closed_to_others(paths.runtime_dir()):
        return Finding("fail", "Other users can reach it.", "`yazses restart` closes its folder.")
    if status.version != __version__:
        return Finding("warn", f"The daemon is version {status.version}.", "Run `yazses restart`.")
    if status.missing:
        lacks = "\n".join(notice.message for notice in status.missing)
        return Finding("fail", "The daemon answers, but lacks something.", lacks)
    return Finding("ok", f"The daemon answers, and is {status.state}.")


def program(settings: Settings) -> Finding:
    with contextlib.suppress(YazsesError):  # The check of the socket reports that.
        if (status := Client().status()).delivery:
            return Finding("ok", watching.destination(status))
    return Finding("ok", "Dictate into a terminal, and this will say which program was found.")


def service(settings: Settings) -> Finding:
    absent = Finding("warn", "YazSes does not start at login.", "Run `yazses service install`.")
    return system.service.examine() or absent


def bridge(settings: Settings) -> Finding:
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with system.children.start_blocking("yazses", "mcp-server", bufsize=0, **streams) as process:
        assert process.stdin and process.stdout
        (patience := threading.Timer(BRIDGE_PATIENCE_S, process.kill)).start()
        try:
            for message in MCP_MESSAGES:
                process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
                reply = process.stdout.readline() if "id" in message else b""
            return Finding("ok", f"It lists {len(json.loads(reply)['result']['tools'])} tools.")
        except (OSError, ValueError, KeyError):
            return Finding("fail", "It does not answer.", "Run `yazses-mcp` to see its error.")
        finally:
            patience.cancel()
            process.kill()
