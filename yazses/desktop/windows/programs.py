"""Find helper programs where the working folder cannot shadow them, and write their commands."""

import os
import re
from pathlib import Path, PurePath

import win32api

from yazses.desktop.windows import security
from yazses.faults import Fault, YazsesError

USUAL_SUFFIXES = ".COM;.EXE;.BAT;.CMD"
_NEEDS_NO_QUOTES = re.compile(r"[A-Za-z]:[\w/.~+-]+")


def find(name: str) -> str | None:
    """Windows and `shutil.which` look in the working folder first. Only `PATH` is searched here."""
    suffixes = os.environ.get("PATHEXT", USUAL_SUFFIXES).lower().split(os.pathsep)
    names = [name] if PurePath(name).suffix.lower() in suffixes else [name + it for it in suffixes]
    folders = filter(Path.is_absolute, map(Path, os.get_exec_path()))
    candidates = (str(folder / each) for folder in folders for each in names)
    return next(filter(os.path.isfile, candidates), None)


def split(command: str) -> list[str]:
    program, *arguments = win32api.CommandLineToArgv(command.strip())
    if not (found := program if len(PurePath(program).parts) > 1 else find(program)):
        raise FileNotFoundError(f"{program} is not in PATH")
    return [found, *arguments]


def script(folder: str, name: str) -> str:
    """Return the path that pip gives to one of our commands."""
    return str(Path(folder, f"{name}.exe"))


def shell_line(program: str, arguments: str) -> str:
    """An agent may use bash, cmd or PowerShell. They agree only on a path that has no quotes."""
    path = Path(program)
    if not _NEEDS_NO_QUOTES.fullmatch(path.as_posix()):
        with security.as_os_errors():
            path = Path(win32api.GetShortPathName(str(path.parent)), path.name)
    if not _NEEDS_NO_QUOTES.fullmatch(path.as_posix()):
        raise YazsesError(Fault.ODD_PATH, f"{program} has a space or a symbol in it.")
    return f"{path.as_posix()} {arguments}"
