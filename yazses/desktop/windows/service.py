"""Start at login, by a value in the user's Run key. Windows runs this module then."""

import contextlib
import subprocess
import sys
import winreg
from collections.abc import Sequence
from pathlib import Path

from yazses.desktop.finding import Finding
from yazses.desktop.windows import children

RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
APPROVED = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"
"""Task Manager turns an entry off by making the first byte of its value here odd."""
NAME = "YazSes"
LONGEST_COMMAND = 260


def install(command: Sequence[str]) -> str:
    """Return what was written. pythonw.exe opens no console, and passes the command on."""
    python, *arguments = command
    line = subprocess.list2cmdline([_windowless(python), "-P", "-m", __name__, *arguments])
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN) as key:
        winreg.SetValueEx(key, NAME, 0, winreg.REG_SZ, line)
    return f"HKEY_CURRENT_USER\\{RUN}\\{NAME}"


def uninstall() -> None:
    with (
        contextlib.suppress(FileNotFoundError),
        winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN) as key,
    ):
        winreg.DeleteValue(key, NAME)


def can_run() -> bool:
    return True


def caveat() -> str:
    """Say why it will not start at login after all, if there is a reason."""
    if (approval := _value(APPROVED)) and isinstance(approval, bytes) and approval[0] % 2:
        return "It is turned off under Startup apps in Task Manager. Turn it on there."
    if len(_value(RUN)) > LONGEST_COMMAND:
        return "Its command is too long for Windows. Install YazSes in a shorter path."
    return ""


def in_charge() -> bool:
    """Windows starts the daemon once, and does not look after it."""
    return False


def start() -> None:
    raise NotImplementedError("Only a service that is in charge is asked to start.")


def stop() -> None:
    raise NotImplementedError("Only a service that is in charge is asked to stop.")


def examine() -> Finding | None:
    """Return None if it is not installed."""
    if not (line := _value(RUN)):
        return None
    if _windowless(sys.executable) not in str(line):
        return Finding("warn", "It starts another copy of YazSes.", "Run `yazses service install`.")
    if reason := caveat():
        return Finding("warn", "It is installed, but will not start.", reason)
    return Finding("ok", "It starts at login.")


def _windowless(python: str) -> str:
    return str(Path(python).with_name("pythonw.exe"))


def _value(place: str) -> str | bytes:
    with (
        contextlib.suppress(FileNotFoundError),
        winreg.OpenKey(winreg.HKEY_CURRENT_USER, place) as key,
    ):
        value: str | bytes = winreg.QueryValueEx(key, NAME)[0]
        return value
    return ""


if __name__ == "__main__":
    children.detach([str(Path(sys.executable).with_name("python.exe")), *sys.argv[1:]])
