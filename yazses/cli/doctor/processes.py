"""Try the daemon's socket, the systemd service and the MCP bridge."""

import contextlib
import json
import subprocess
import sys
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
    if paths.runtime_dir().stat().st_mode & 0o077:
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
    if not system.unit.file().exists():
        return Finding("warn", "YazSes does not start at login.", "Run `yazses service install`.")
    by_hand = "Have your desktop run `yazses start` at login."
    if not system.unit.in_charge():
        return Finding("warn", "It is installed, but no running systemd knows it.", by_hand)
    if (state := system.unit.show(system.unit.NAME, "ActiveState")) == "failed":
        return Finding("fail", "It has failed.", "`journalctl --user -u yazses` says why.")
    if state != "active":
        return Finding("warn", f"It is {state}.", "Run `yazses restart`.")
    if system.unit.show(system.unit.SESSION, "ActiveState") != "active":
        return Finding("warn", f"This desktop does not start {system.unit.SESSION}.", by_hand)
    return Finding("ok", "It is active, and starts with the graphical session.")


def bridge(settings: Settings) -> Finding:
    command = [sys.executable, "-P", "-m", "yazses", "mcp-server"]
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=nowhere, bufsize=0) as process:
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
