"""Ask the daemon to stop, and hear of it there."""

import contextlib
import os
import signal
from collections.abc import AsyncIterator

import anyio


def requests() -> contextlib.AbstractContextManager[AsyncIterator[object]]:
    under_nohup = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
    hang_up = [] if under_nohup else [signal.SIGHUP]
    return anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT, *hang_up)


def ask(pid: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, signal.SIGTERM)


def kill(pid: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)
