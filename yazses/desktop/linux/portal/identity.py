"""The application id by which the desktop knows YazSes, and the .desktop file that backs it."""

import contextlib
import re
import sys
from pathlib import Path

from yazses import paths
from yazses.config.files import write_text

APPLICATION_ID = "local.yazses.YazSes"
"""GNOME refuses an id without a dot. This one claims no domain, as nobody can own `.local`."""

# GNOME's settings show the shortcuts only of visible entries, so this one is not hidden.
# GLib ignores an entry whose program it cannot find, and looks for that before it has undone all
# quoting. It always finds `env`.
_ENTRY = """\
[Desktop Entry]
Type=Application
Name=YazSes
Comment=Offline hold-to-talk dictation
Icon=audio-input-microphone
Exec=/usr/bin/env {python} -P -m yazses start
StartupNotify=false
Categories=Utility;Accessibility;
"""


def entry_file() -> Path:
    return paths.models_dir().parents[1] / "applications" / f"{APPLICATION_ID}.desktop"


def write_entry() -> None:
    text = _ENTRY.format(python=_quoted(sys.executable))
    # Every change makes the desktop read all its entries again.
    if _contents(entry_file()) != text.encode():
        write_text(entry_file(), text)
    _remove_former_entry()


def remove_entry() -> None:
    entry_file().unlink(missing_ok=True)
    _remove_former_entry()


def _remove_former_entry() -> None:
    """Earlier versions wrote `yazses.desktop`. A launcher that the user gave that name stays."""
    former = entry_file().with_name("yazses.desktop")
    if _contents(former).endswith(b'" -P -m yazses start\nNoDisplay=true\n'):
        former.unlink(missing_ok=True)


def _contents(path: Path) -> bytes:
    with contextlib.suppress(OSError):
        return path.read_bytes()
    return b""


def _quoted(argument: str) -> str:
    """The Desktop Entry Specification escapes twice: once in the argument, once in the value."""
    argument = re.sub(r'["`$\\]', r"\\\g<0>", argument.encode(errors="replace").decode())
    value = argument.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")
    return f'"{value}"'
