"""The parts of macOS's folder that rest on POSIX alone, and so can run on Linux too."""

import plistlib
import socket
import subprocess
import sys

import anyio
import psutil

from tests.rig.processes import wait_until
from yazses.desktop.macos import ipc, service

PARENT = """
import os, signal, subprocess, sys
code = "from yazses.desktop.macos import process; process.end_with_parent(); print(); input()"
child = subprocess.Popen([sys.executable, "-uc", code], stdin=-1, stdout=-1)
child.stdout.readline()
child.send_signal(signal.SIGSTOP)
os.waitpid(child.pid, os.WUNTRACED)
print(child.pid, flush=True)
os.kill(os.getpid(), signal.SIGKILL)
"""


async def test_a_client_that_only_stops_writing_has_not_hung_up():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.shutdown(socket.SHUT_WR)
        with anyio.move_on_after(3 * ipc.LOOK_EVERY_S) as waited:
            await ipc.hang_up_of(ours)
        assert waited.cancelled_caught
        theirs.close()
        with anyio.fail_after(5):
            await ipc.hang_up_of(ours)


def test_a_paused_worker_ends_with_its_parent():
    command = [sys.executable, "-c", PARENT]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as parent:
        worker = int(parent.stdout.readline())

    def has_ended():
        try:
            return psutil.Process(worker).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert wait_until(has_ended, "the worker's end")


def test_the_launch_agent_keeps_any_path_whole(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    service.install(command := ["/Users/zoë/R&D <1>/python", "-m", "yazses", "daemon"])
    agent = plistlib.loads((tmp_path / "Library/LaunchAgents/yazses.daemon.plist").read_bytes())
    assert (agent["ProgramArguments"], agent["RunAtLoad"]) == (command, True)
