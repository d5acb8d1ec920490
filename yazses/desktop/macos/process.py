"""This process, and what it can know of the machine."""

import os
import time


def end_with_parent() -> None:
    """A paused process in a group of its own gets SIGHUP when its parent ends. See _exit(2).

    One that is running ends when its input or output closes.
    """
    os.setpgid(0, 0)


def cores() -> int:
    return os.cpu_count() or 1


def uptime_s() -> float:
    """On macOS this clock runs during a suspend, unlike the one behind `time.monotonic`."""
    return time.clock_gettime(time.CLOCK_MONOTONIC)
