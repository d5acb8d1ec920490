"""Who owns a file, and the places that only Linux has."""

import os
from pathlib import Path

WITHOUT_WAITING = os.O_NONBLOCK | os.O_NOCTTY
"""With these flags, opening a FIFO or a terminal neither blocks nor takes it over."""


def is_ours(file: os.stat_result) -> bool:
    return file.st_uid == os.getuid()


def usual_runtime_dir() -> Path:
    usual = Path(f"/run/user/{os.getuid()}")
    return usual / "yazses" if usual.is_dir() else Path(f"/tmp/yazses-{os.getuid()}")


def path_of(descriptor: int) -> str:
    """A path by which another process of ours can open a file that has no name."""
    return f"/proc/{os.getpid()}/fd/{descriptor}"
