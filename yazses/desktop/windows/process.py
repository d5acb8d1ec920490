"""This process, and what it can know of the machine."""

import os

import win32api


def end_with_parent() -> None:
    """The parent has seen to that, in `children.py`."""


def cores() -> int:
    return os.cpu_count() or 1


def uptime_s() -> float:
    """This clock runs during a suspend."""
    return float(win32api.GetTickCount()) / 1000
