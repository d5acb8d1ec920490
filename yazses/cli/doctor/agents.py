"""Check the connection of each coding agent that is installed."""

from yazses import system
from yazses.cli.connect import HOSTS, TRUST
from yazses.config.schema import Settings
from yazses.desktop.finding import Finding
from yazses.faults import YazsesError
from yazses.hosts import connecting
from yazses.wire import HostName


def connections(settings: Settings) -> Finding:
    """Dictation works without them, so none is a failure."""
    found = {host: state for host in HOSTS if (state := _state(host))}
    detail = " ".join(f"{host} {state}." for host, (state, _) in found.items())
    fixes = "\n".join(fix for _, fix in found.values() if fix)
    return Finding("warn" if fixes else "ok", detail or "No coding agent is installed.", fixes)


def _state(host: HostName) -> tuple[str, str] | None:
    try:
        lacking, present = connecting.to_connect(host), connecting.to_remove(host)
    except YazsesError as error:
        return "has settings that cannot be read or changed", str(error)
    if lacking and not present and not system.programs.find(host):
        return None
    if lacking:
        state = (
            "is connected in part, or to another copy of YazSes" if present else "is not connected"
        )
        return state, f"Run `yazses connect {host}`."
    if switch := connecting.switch_that_is_off(host):
        return "has its hooks turned off", f"Change {switch}."
    if host == "codex" and not connecting.codex_trusts_us():
        return "does not trust its hooks yet", f"Start it. {TRUST}"
    return "is connected", ""
