"""Start our own modules as processes, and hold them back."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

import anyio
from anyio.abc import Process


def _command(module: str, *arguments: str) -> list[str]:
    """With -P, nothing is imported from the working folder."""
    return [sys.executable, "-P", "-m", module, *arguments]


async def start(module: str, *arguments: str, **streams: Any) -> Process:
    return await anyio.open_process(_command(module, *arguments), **streams)


def start_blocking(module: str, *arguments: str, **streams: Any) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(_command(module, *arguments), **streams)


def detach(command: Sequence[str]) -> "subprocess.Popen[bytes]":
    """Start a program that outlives this process and its terminal."""
    quiet = subprocess.DEVNULL
    return subprocess.Popen(
        command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    )


def lower_priority(pid: int) -> None:
    os.setpriority(os.PRIO_PROCESS, pid, 19)


def pause(pid: int, paused: bool) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, signal.SIGSTOP if paused else signal.SIGCONT)
