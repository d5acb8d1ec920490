"""Start at login, and after a crash, as a launchd agent. See launchd.plist(5) and launchctl(1)."""

import os
import plistlib
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from yazses.config.files import write_text
from yazses.desktop.finding import Finding
from yazses.desktop.portable import instance
from yazses.faults import Fault, YazsesError

LABEL = "yazses.daemon"
LAUNCHCTL = "/bin/launchctl"
KEPT_VARIABLES = ("PATH", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR")
"""launchd does not read the shell's profile, where these are usually set."""
PATIENCE_S, POLL_S = 15, 0.05
EXIT_S = 60
"""The daemon types what was said before it stops. After this long, launchd kills it."""


def file() -> Path:
    return Path.home() / f"Library/LaunchAgents/{LABEL}.plist"


def install(command: Sequence[str]) -> str:
    """Return what was written."""
    agent = {
        "Label": LABEL,
        "ProgramArguments": list(command),
        "EnvironmentVariables": {it: os.environ[it] for it in KEPT_VARIABLES if it in os.environ},
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "LimitLoadToSessionType": "Aqua",
        "ProcessType": "Interactive",  # Otherwise its use of the processor is throttled.
        "ExitTimeOut": EXIT_S,
        "Umask": 0o077,
        "HardResourceLimits": {"Core": 0},  # A core dump would hold sound and words.
    }
    write_text(file(), plistlib.dumps(agent).decode())
    return str(file())


def uninstall() -> None:
    stop()
    file().unlink(missing_ok=True)


def can_run() -> bool:
    """A user who has only logged in over SSH has no graphical session."""
    return not _launchctl("print", _domain()).returncode


def caveat() -> str:
    if not can_run():
        return "The agent is written, and starts when you log in at the screen."
    return "macOS now asks Python itself for the permissions. `yazses doctor` says what it lacks."


def in_charge() -> bool:
    return file().exists() and can_run()


def start() -> None:
    """Load the agent afresh, as its file may have changed, and return once a daemon runs."""
    stop()
    if (done := _launchctl("bootstrap", _domain(), str(file()))).returncode:
        raise YazsesError(Fault.LAUNCHD_FAILED, done.stderr.partition("\n")[0])
    deadline = time.monotonic() + PATIENCE_S
    while not instance.running_pid() and time.monotonic() < deadline:
        time.sleep(POLL_S)


def stop() -> None:
    """The agent is loaded again at the next login. launchctl may return before it has gone."""
    _launchctl("bootout", f"{_domain()}/{LABEL}")
    deadline = time.monotonic() + EXIT_S + PATIENCE_S
    while _is_loaded() and time.monotonic() < deadline:
        time.sleep(POLL_S)


def examine() -> Finding | None:
    """Return None if it is not installed."""
    if not file().exists():
        return None
    if not _is_loaded():
        return Finding(
            "warn", "It is installed, but launchd does not run it.", "Run `yazses restart`."
        )
    return Finding("ok", "launchd runs it, and starts it at login.")


def _is_loaded() -> bool:
    return not _launchctl("print", f"{_domain()}/{LABEL}").returncode


def _domain() -> str:
    return f"gui/{os.getuid()}"


def _launchctl(*arguments: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([LAUNCHCTL, *arguments], capture_output=True, text=True)
