"""`yazses-mcp`: one message a line on stdin and stdout, until stdin closes."""

import contextlib
import os
import sys
import threading

from yazses.wire import MAX_LINE_BYTES

from .server import Server

USAGE = """\
usage: yazses-mcp

Serves MCP on stdin and stdout, for a host that spawns it.

example:
  claude mcp add -s user yazses -- yazses-mcp"""


def main() -> None:
    if {"-h", "--help"} & set(sys.argv):
        print(USAGE)
        return
    writing = threading.Lock()

    def write(line: bytes) -> None:
        with writing, contextlib.suppress(BrokenPipeError):
            sys.stdout.buffer.write(line + b"\n")
            sys.stdout.buffer.flush()

    server = Server(write)
    with contextlib.suppress(KeyboardInterrupt):
        while line := sys.stdin.buffer.readline(MAX_LINE_BYTES + 1):
            if len(line) > MAX_LINE_BYTES and not line.endswith(b"\n"):
                server.receive(b"")
                while (rest := sys.stdin.buffer.readline(MAX_LINE_BYTES)) and rest[-1:] != b"\n":
                    pass
            elif line.strip():
                server.receive(line)
    writing.acquire(timeout=0.2)  # Let a reply that is being written reach its end.
    os._exit(0)  # This closes every connection, which cancels its call in the daemon.
