"""Processes, their signals, and what they can know of the machine."""

import contextlib
import ctypes
import os
import pwd
import signal
import time

PR_SET_PDEATHSIG = 1
PAUSE, RESUME, KILL = signal.SIGSTOP, signal.SIGCONT, signal.SIGKILL


def stop_signals() -> list[signal.Signals]:
    under_nohup = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
    return [signal.SIGTERM, signal.SIGINT, *([] if under_nohup else [signal.SIGHUP])]


def end_with_parent() -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def lower_priority(pid: int) -> None:
    os.setpriority(os.PRIO_PROCESS, pid, 19)


def cores() -> int:
    return len(os.sched_getaffinity(0))


def uptime_s() -> float:
    """Unlike the monotonic clock, this one runs during a suspend."""
    return time.clock_gettime(time.CLOCK_BOOTTIME)


def account_names() -> set[str]:
    with contextlib.suppress(KeyError):  # A container's user may have no entry.
        account = pwd.getpwuid(os.getuid())
        return {account.pw_name, *account.pw_gecos.partition(",")[0].split()}
    return set()
