"""Start the daemon with each graphical login."""

from yazses.cli import lifecycle, unit
from yazses.cli.verbs import Arguments, Verbs, add_group, add_verb, say


def register(verbs: Verbs) -> None:
    group = add_group(verbs, "service", "Start YazSes at each login.", "yazses service install")
    add_verb(group, "install", install, "yazses service install")
    add_verb(group, "uninstall", uninstall, "yazses service uninstall")


def install(arguments: Arguments) -> None:
    """Write a systemd user unit that is tied to the graphical session, and start it."""
    from yazses.config.files import write_text
    from yazses.desktop.portal import identity

    write_text(unit.file(), unit.text(lifecycle.DAEMON_COMMAND, unit.own_folders()))
    unit.link().parent.mkdir(exist_ok=True)
    unit.link().unlink(missing_ok=True)
    unit.link().symlink_to(unit.file())
    identity.write_entry()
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
    from yazses.desktop.portal import identity

    if running := unit.in_charge():
        unit.systemctl("stop", unit.NAME)
    for path in (unit.link(), unit.file()):
        path.unlink(missing_ok=True)
    identity.remove_entry()
    if running:
        unit.systemctl("daemon-reload")
    say("YazSes no longer starts at login.")
