"""Find helper programs where the working folder cannot shadow them, and write their commands."""

import os
import shlex
import shutil
from pathlib import Path


def find(name: str) -> str | None:
    """The program's absolute path. Relative entries of `PATH` are ignored."""
    folders = [folder for folder in os.get_exec_path() if Path(folder).is_absolute()]
    return shutil.which(name, path=os.pathsep.join(folders))


def split(command: str) -> list[str]:
    return shlex.split(command)


def script(folder: str, name: str) -> str:
    """Return the path that pip gives to one of our commands."""
    return str(Path(folder, name))


def shell_line(program: str, arguments: str) -> str:
    """Return a line for an agent's shell. If the program is deleted, the line does nothing."""
    quoted = shlex.quote(program)
    return f"[ ! -x {quoted} ] || exec {quoted} {arguments}"
