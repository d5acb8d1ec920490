"""The places that only Linux has."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO


def usual_runtime_dir() -> Path:
    usual = Path(f"/run/user/{os.getuid()}")
    return usual / "yazses" if usual.is_dir() else Path(f"/tmp/yazses-{os.getuid()}")


@contextlib.contextmanager
def scratch_file() -> Iterator[tuple[IO[bytes], str]]:
    """Yield a file, and a path to it for our other processes. A kill leaves nothing behind."""
    import tempfile  # Clients import this module too, and must start fast.

    with tempfile.TemporaryFile() as file:
        yield file, f"/proc/{os.getpid()}/fd/{file.fileno()}"
