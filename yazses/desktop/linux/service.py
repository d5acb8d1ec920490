"""Start at login, and after a crash, through the user's systemd."""

import contextlib
from collections.abc import Sequence

from yazses.desktop.finding import Finding
from yazses.desktop.linux import unit
from yazses.desktop.linux.unit import NAME, SESSION, in_charge, show, systemctl, uninstall
from yazses.faults import YazsesError

__all__ = ["can_run", "caveat", "examine", "in_charge", "install", "start", "stop", "uninstall"]


def install(command: Sequence[str]) -> str:
    """Return what was written."""
    unit.install(command)
    if can_run():
        systemctl("daemon-reload")
    return str(unit.file())


def can_run() -> bool:
    return bool(show(SESSION, "ActiveState"))


def caveat() -> str:
    """Say why it will not start at login after all, if there is a reason."""
    if not (session := show(SESSION, "ActiveState")):
        return "The unit is written, but no systemd user manager is running to start it."
    if session != "active":
        return f"This desktop does not start {SESSION}: have it run `yazses start` at login."
    return ""


def start() -> None:
    """Return when the daemon says that it is ready."""
    with contextlib.suppress(YazsesError):  # After five failures, systemd would not try again.
        systemctl("reset-failed", NAME)
    systemctl("start", NAME)


def stop() -> None:
    systemctl("stop", NAME)


def examine() -> Finding | None:
    """Return None if it is not installed."""
    if not unit.file().exists():
        return None
    by_hand = "Have your desktop run `yazses start` at login."
    if not in_charge():
        return Finding("warn", "It is installed, but no running systemd knows it.", by_hand)
    if (state := show(NAME, "ActiveState")) == "failed":
        return Finding("fail", "It has failed.", "`journalctl --user -u yazses` says why.")
    if state != "active":
        return Finding("warn", f"It is {state}.", "Run `yazses restart`.")
    if show(SESSION, "ActiveState") != "active":
        return Finding("warn", f"This desktop does not start {SESSION}.", by_hand)
    return Finding("ok", "It is active, and starts with the graphical session.")
