"""Start the daemon with each graphical login."""

from yazses import system
from yazses.cli import lifecycle
from yazses.cli.verbs import Arguments, Verbs, add_group, add_verb, say


def register(verbs: Verbs) -> None:
    group = add_group(verbs, "service", "Start YazSes at each login.", "yazses service install")
    add_verb(group, "install", install, "yazses service install")
    add_verb(group, "uninstall", uninstall, "yazses service uninstall")


def install(arguments: Arguments) -> None:
    """Have the system start the daemon at each login, and start it now."""
    print(system.service.install(lifecycle.DAEMON_COMMAND))
    if system.service.can_run():
        lifecycle.restart(arguments)
    say(system.service.caveat() or "From now on, YazSes starts at login.")


def uninstall(arguments: Arguments) -> None:
    """No longer start the daemon at login."""
    system.service.uninstall()
    say("YazSes no longer starts at login.")
