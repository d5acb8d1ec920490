"""Find a repository, and read its files without trusting them.

Git is never run, because a repository's own configuration can make it run any program.
"""

import contextlib
import fnmatch
import os
import re
import stat
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from yazses import system

LARGEST_FILE = 256_000
NOT_THE_PROJECTS = (
    ".*", "node_modules", "vendor", "site-packages", "*.lock", "*-lock.*", "*.min.*", "*.svg",
)  # fmt: skip
SECRET = (
    "*.env", "*.env.*", "*.pem", "*.key", "*.ppk", "*.asc", "*.gpg", "*.tfvars", "*.tfstate*",
    "id_*sa*", "id_ed25519*", "*secret*", "*credential*", "*passwd*", "*passwords*", "*.token",
)  # fmt: skip
_NEVER = re.compile("|".join(map(fnmatch.translate, NOT_THE_PROJECTS + SECRET)), re.IGNORECASE)


class Entry(NamedTuple):
    """A file, or a folder if its path ends with a slash."""

    path: str
    changed_at: float
    ignores: tuple[tuple[str, GitIgnoreSpec], ...]
    """The rules above it, each with its folder. The deepest comes first, as it decides."""

    def is_ignored(self) -> bool:
        for folder, rules in self.ignores:
            if (verdict := rules.check_file(self.path.removeprefix(folder)).include) is not None:
                return verdict
        return False


def root_of(folder: str) -> Path | None:
    """Return the top of the user's own repository that `folder` is in.

    A home folder that is a repository of dotfiles does not count: all of a user's private files
    are under it. Nor does another user's repository, which anyone could plant in `/tmp`.
    """
    with contextlib.suppress(OSError, RuntimeError, ValueError):
        start, home = Path(folder).resolve(strict=True), Path.home().resolve()
        for root in (start, *start.parents) if Path(folder).is_absolute() else ():
            if home.is_relative_to(root):
                break
            if (git := root / ".git").is_file() or (git / "HEAD").is_file():
                return root if system.files.is_ours(git) else None
    return None


def entries(root: Path) -> Iterator[Entry | None]:
    """Yield each plain file, the shallowest first, and None for anything else that was looked at.

    Ignored folders are left out. Ignored files are not, because asking costs more than listing.
    """
    top = f"{root}/"
    folders = deque([Entry(top, 0, _rules(top, ".git/info/exclude"))])
    while folders:
        yield None
        if (folder := folders.popleft()).is_ignored():
            continue
        ignores = _rules(folder.path, ".gitignore") + folder.ignores
        with contextlib.suppress(OSError), os.scandir(folder.path) as listing:
            for each in listing:
                file = None
                with contextlib.suppress(OSError):
                    if _NEVER.match(each.name) or system.files.is_link(each):
                        pass
                    elif each.is_dir():
                        folders.append(Entry(f"{folder.path}{each.name}/", 0, ignores))
                    elif each.is_file():
                        file = Entry(folder.path + each.name, each.stat().st_mtime, ignores)
                yield file


def text_of(path: str) -> str:
    """Return nothing for a link, a device, a FIFO, or a file that is large or is not text."""
    with contextlib.suppress(OSError, UnicodeDecodeError):
        found = os.lstat(path)
        if stat.S_ISREG(found.st_mode) and found.st_size <= LARGEST_FILE:
            with os.fdopen(os.open(path, os.O_RDONLY | system.files.WITHOUT_WAITING), "rb") as file:
                # Something else may have taken its place since it was looked at.
                if os.path.samestat(found, os.fstat(file.fileno())):
                    text = (file.read(found.st_size) or b"").decode("utf-8-sig")
                    return "" if "\0" in text else text
    return ""


def _rules(folder: str, name: str) -> tuple[tuple[str, GitIgnoreSpec], ...]:
    lines = list(filter(_is_a_rule, text_of(folder + name).splitlines()))
    return ((folder, GitIgnoreSpec.from_lines(lines)),) if lines else ()


def _is_a_rule(line: str) -> bool:
    """Git passes over a malformed line, where `pathspec` would refuse the whole file."""
    try:
        return bool(GitIgnoreSpec.from_lines([line]).patterns)
    except (ValueError, re.error):
        return False
