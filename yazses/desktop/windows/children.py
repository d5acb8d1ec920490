"""Start our own modules as processes, and hold them back."""

import contextlib
import functools
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import anyio
import psutil
import pywintypes
import win32api
import win32con
import win32job
from anyio.abc import Process


async def start(module: str, *arguments: str, **streams: Any) -> Process:
    child = await anyio.open_process(_command(module, *arguments), env=_environment(), **streams)
    _end_with_us(child.pid)
    return child


def start_blocking(module: str, *arguments: str, **streams: Any) -> "subprocess.Popen[bytes]":
    child = subprocess.Popen(_command(module, *arguments), env=_environment(), **streams)
    _end_with_us(child.pid)
    return child


def detach(command: Sequence[str]) -> "subprocess.Popen[bytes]":
    """It gets a hidden console, which its children share. Its working folder cannot be deleted."""
    quiet = subprocess.DEVNULL
    flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(
        command, stdin=quiet, stdout=quiet, stderr=quiet, creationflags=flags, cwd=Path.home()
    )


def lower_priority(pid: int) -> None:
    with contextlib.suppress(psutil.Error):
        psutil.Process(pid).nice(psutil.IDLE_PRIORITY_CLASS)


def pause(pid: int, paused: bool) -> None:
    """Windows counts the pauses, so each needs a resumption of its own."""
    with contextlib.suppress(psutil.Error):
        (psutil.Process.suspend if paused else psutil.Process.resume)(psutil.Process(pid))


def _command(module: str, *arguments: str) -> list[str]:
    """A venv's python.exe only starts the real one, which pausing or killing it would miss."""
    return [vars(sys)["_base_executable"], "-P", "-m", module, *arguments]


def _environment() -> dict[str, str]:
    """This is how that python.exe tells the real one which venv to use."""
    return {**os.environ, "__PYVENV_LAUNCHER__": sys.executable}


def _end_with_us(pid: int) -> None:
    with contextlib.suppress(pywintypes.error):  # It may have ended already.
        rights = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE
        win32job.AssignProcessToJobObject(_job(), win32api.OpenProcess(rights, False, pid))


@functools.cache
def _job() -> Any:
    """Windows ends its members when this handle closes, however this process ends."""
    job, kind = win32job.CreateJobObject(None, ""), win32job.JobObjectExtendedLimitInformation
    limits = win32job.QueryInformationJobObject(job, kind)
    limits["BasicLimitInformation"]["LimitFlags"] = win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
    win32job.SetInformationJobObject(job, kind, limits)
    return job
