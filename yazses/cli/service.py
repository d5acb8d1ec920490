"""Start the daemon with each graphical login."""

import sys
from pathlib import Path

from yazses import paths
from yazses.cli import lifecycle, unit
from yazses.cli.verbs import Arguments, Verbs, add_group, add_verb, say

DESKTOP_ENTRY = """\
[Desktop Entry]
Type=Application
Name=YazSes
Comment=Offline hold-to-talk dictation
Icon=audio-input-microphone
Exec="{python}" -P -m yazses start
NoDisplay=true
"""
"""By it the portal knows our name, which its dialogs show and its permissions are kept under."""


def register(verbs: Verbs) -> None:
    group = add_group(verbs, "service", "Start YazSes at each login.", "yazses service install")
    add_verb(group, "install", install, "yazses service install")
    add_verb(group, "uninstall", uninstall, "yazses service uninstall")


def install(arguments: Arguments) -> None:
    """Write a systemd user unit that is tied to the graphical session, and start it."""
    from yazses.config.files import write_text

    write_text(unit.file(), unit.text(lifecycle.DAEMON_COMMAND, unit.own_folders()))
    unit.link().parent.mkdir(exist_ok=True)
    unit.link().unlink(missing_ok=True)
    unit.link().symlink_to(unit.file())
    write_text(_desktop_entry(), DESKTOP_ENTRY.format(python=sys.executable))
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
    if running := unit.in_charge():
        unit.systemctl("stop", unit.NAME)
    for path in (unit.link(), unit.file(), _desktop_entry()):
        path.unlink(missing_ok=True)
    if running:
        unit.systemctl("daemon-reload")
    say("YazSes no longer starts at login.")


def _desktop_entry() -> Path:
    return paths.models_dir().parents[1] / "applications/yazses.desktop"
