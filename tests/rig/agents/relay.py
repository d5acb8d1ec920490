"""Stands in for ssh. `far SOCKET COMMAND…` runs a command on a terminal of its own, and
`near SOCKET` joins the user's terminal to that one. Neither end descends from the other."""

import contextlib
import json
import os
import pty
import select
import socket
import sys
import termios
import tty


def copy(routes):
    """Pass on what each descriptor gives to its partner, until one of them closes."""
    with contextlib.suppress(OSError):
        while True:
            for source in select.select(list(routes), [], [])[0]:
                if not (data := os.read(source, 65536)):
                    return
                while data:
                    data = data[os.write(routes[source], data) :]


def far(path, *command):
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(path)
        server.listen()
        print("listening", flush=True)
        link, _ = server.accept()
    term, size = json.loads(link.makefile("rb", buffering=0).readline())
    pid, terminal = pty.fork()
    if not pid:
        termios.tcsetwinsize(0, size)
        os.execvpe(command[0], command, os.environ | {"TERM": term})
    copy({link.fileno(): terminal, terminal: link.fileno()})


def near(path):
    with socket.socket(socket.AF_UNIX) as link:
        link.connect(path)
        tty.setraw(0)
        link.sendall(json.dumps([os.environ["TERM"], termios.tcgetwinsize(0)]).encode() + b"\n")
        copy({0: link.fileno(), link.fileno(): 1})


if __name__ == "__main__":
    {"far": far, "near": near}[sys.argv[1]](*sys.argv[2:])
