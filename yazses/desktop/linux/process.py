"""This process, and what it can know of the machine."""

import ctypes
import os
import signal
import time

PR_SET_PDEATHSIG = 1


def end_with_parent() -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def cores() -> int:
    return len(os.sched_getaffinity(0))


def uptime_s() -> float:
    """Unlike the monotonic clock, this one runs during a suspend."""
    return time.clock_gettime(time.CLOCK_BOOTTIME)
