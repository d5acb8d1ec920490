"""A temporary file that our other processes can open."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO


@contextlib.contextmanager
def scratch_file() -> Iterator[tuple[IO[bytes], str]]:
    import tempfile  # Clients import this module too, and must start fast.

    with tempfile.TemporaryDirectory(prefix="yazses-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "stdin")
        with path.open("wb") as file:
            yield file, str(path)
