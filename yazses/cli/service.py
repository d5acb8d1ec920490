"""Start the daemon with each graphical login."""

from yazses import system
from yazses.cli import lifecycle
from yazses.cli.verbs import Arguments, Verbs, add_group, add_verb, say


def register(verbs: Verbs) -> None:
    group = add_group(verbs, "service", "Start YazSes at each login.", "yazses service install")
    add_verb(group, "install", install, "yazses service install")
    add_verb(group, "uninstall", uninstall, "yazses service uninstall")


def install(arguments: Arguments) -> None:
    """Write a systemd user unit that is tied to the graphical session, and start it."""
    unit = system.unit
    unit.install(lifecycle.DAEMON_COMMAND)
    print(unit.file())
    if not (session := unit.show(unit.SESSION, "ActiveState")):
        say("The unit is written, but no systemd user manager is running to start it.")
        return
    unit.systemctl("daemon-reload")
    lifecycle.restart(arguments)
    if session != "active":
        say(f"This desktop does not start {unit.SESSION}: have it run `yazses start` at login.")


def uninstall(arguments: Arguments) -> None:
    """Stop the service and remove its unit."""
    system.unit.uninstall()
    say("YazSes no longer starts at login.")
