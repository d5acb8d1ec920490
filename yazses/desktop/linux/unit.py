"""The systemd user unit: its text, and the few things asked of `systemctl`."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from yazses import paths
from yazses.config.files import write_text
from yazses.desktop.linux.portal import identity
from yazses.desktop.posix import programs
from yazses.faults import Fault, YazsesError

NAME = "yazses.service"
SESSION = "graphical-session.target"

_TEXT = """\
[Unit]
Description=YazSes hold-to-talk dictation
# The session sets WAYLAND_DISPLAY and DISPLAY before it reaches this target.
After={session}
PartOf={session}
StartLimitIntervalSec=120
StartLimitBurst=5

[Service]
Type=notify
ExecStart={command}
{environment}Restart=on-failure
RestartSec=2
WatchdogSec=60
# A first start may have to fetch the model.
TimeoutStartSec=30min
# The daemon types what was said before it stops, and needs its helpers for that.
KillMode=mixed
TimeoutStopSec=60

# A core dump would hold sound and words.
LimitCORE=0
UMask=0077
# No option here needs a mount or user namespace: portals refuse a caller inside one.
NoNewPrivileges=yes
LockPersonality=yes
RestrictNamespaces=yes
RestrictSUIDSGID=yes
RestrictAddressFamilies=AF_UNIX AF_NETLINK AF_INET AF_INET6
SystemCallArchitectures=native
SystemCallFilter=@system-service
SystemCallErrorNumber=EPERM

[Install]
WantedBy={session}
"""


def text(command: Sequence[str], environment: Mapping[str, str]) -> str:
    lines = [f"Environment={_quoted(f'{name}={value}')}\n" for name, value in environment.items()]
    words = " ".join(map(_quoted, command))
    return _TEXT.format(session=SESSION, command=words, environment="".join(lines))


def file() -> Path:
    return paths.config_dir().parent / "systemd/user" / NAME


def link() -> Path:
    """This is the link that `systemctl enable` makes. We make it, as systemd may not be running."""
    return file().parent / f"{SESSION}.wants" / NAME


def install(command: Sequence[str]) -> None:
    write_text(file(), text(command, own_folders()))
    link().parent.mkdir(exist_ok=True)
    link().unlink(missing_ok=True)
    link().symlink_to(file())
    identity.write_entry()


def uninstall() -> None:
    if running := in_charge():
        systemctl("stop", NAME)
    for path in (link(), file()):
        path.unlink(missing_ok=True)
    identity.remove_entry()
    if running:
        systemctl("daemon-reload")


def in_charge() -> bool:
    """Whether the unit is installed, and a running systemd knows it."""
    return file().exists() and show(NAME, "LoadState") == "loaded"


def show(unit: str, name: str) -> str:
    """Return one property of a unit, or an empty string if no systemd answers."""
    try:
        return systemctl("show", "--value", f"--property={name}", unit)
    except YazsesError:
        return ""


def systemctl(*arguments: str) -> str:
    if not (program := programs.find("systemctl")):
        raise YazsesError(Fault.SERVICE_FAILED, "systemctl is not installed.")
    done = subprocess.run([program, "--user", *arguments], capture_output=True, text=True)
    if done.returncode:
        raise YazsesError(Fault.SERVICE_FAILED, done.stderr.partition("\n")[0])
    return done.stdout.strip()


def own_folders() -> dict[str, str]:
    """systemd does not read the shell's profile, where these are usually set."""
    names = "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"
    return {name: os.environ[name] for name in names if os.environ.get(name)}


def _quoted(word: str) -> str:
    """See systemd.syntax(7). A percent sign starts a specifier even inside quotes."""
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    quote = '"' if escaped != word or " " in word or "'" in word else ""
    return quote + escaped.replace("%", "%%") + quote
