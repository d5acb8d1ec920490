"""Who the user is, which files are theirs, and which paths are safe to open."""

import contextlib
import os
import pwd
import stat
from pathlib import Path

WITHOUT_WAITING = os.O_NONBLOCK | os.O_NOCTTY
"""With these flags, opening a FIFO or a terminal neither blocks nor takes it over."""


def account_names() -> set[str]:
    with contextlib.suppress(KeyError):  # A container's user may have no entry.
        account = pwd.getpwuid(os.getuid())
        return {account.pw_name, *account.pw_gecos.partition(",")[0].split()}
    return set()


def is_ours(path: Path) -> bool:
    return path.lstat().st_uid == os.getuid()


def is_link(entry: "Path | os.DirEntry[str]") -> bool:
    return entry.is_symlink()


def close_to_others(folder: Path) -> None:
    folder.chmod(0o700)


def is_closed_to_others(folder: Path) -> bool:
    return not folder.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)


def is_plain_path(given: str) -> bool:
    """Whether it is absolute, and is not written as a network share is."""
    return given.startswith("/") and given[1:2] not in ("/", "\\")


def links_to_a_share(path: Path) -> bool:
    """No link can make this system contact a host that the user has not mounted."""
    return False


def is_at(path: Path, file: os.stat_result) -> bool:
    """Whether `path` still leads to that file."""
    try:
        return os.path.samestat(path.stat(), file)
    except OSError:
        return False


def is_plain_name(name: str) -> bool:
    return True


def expanded(argument: str) -> list[str]:
    """The shell has done that."""
    return [argument]
