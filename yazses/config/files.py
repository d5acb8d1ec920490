"""Read and write the small text files that people edit."""

import io
import json
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from yazses.faults import Fault, YazsesError

MAX_BYTES = 1 << 20
MAX_EDITED_BYTES = 16 * MAX_BYTES
"""A file past the limit can still be opened to make it smaller."""


class TextFile(Struct, frozen=True):
    """A file as it was saved, so that an edit can leave the rest of it as it is."""

    path: Path
    lines: list[str]
    """Each line keeps its own line end."""
    encoding: str
    size: int

    @property
    def text(self) -> str:
        return "".join(self.lines).replace("\r\n", "\n").replace("\r", "\n")

    @property
    def line_end(self) -> str:
        first = "".join(self.lines[:1])
        return first[len(first.rstrip("\r\n")) :] or "\n"

    def save(self, lines: Iterable[str], most_bytes: int | None = MAX_BYTES) -> None:
        """Refuses to grow the file to a size that would no longer be read."""
        try:
            data = "".join(lines).encode(self.encoding)
        except UnicodeEncodeError as error:
            raise YazsesError(Fault.NOT_UTF8) from error
        if most_bytes and len(data) > max(most_bytes, self.size):
            raise YazsesError(Fault.FILE_TOO_LARGE, f"{self.path} would be over 1 MiB.")
        _replace(self.path, data)


def read_text(path: Path) -> str:
    """The file's text with plain line ends, whatever editor saved it; empty if it is absent."""
    return _read(path, MAX_BYTES).text


def open_to_edit(path: Path) -> TextFile:
    return _read(path, MAX_EDITED_BYTES)


def write_text(path: Path, text: str) -> None:
    _replace(path, text.encode())


def _read(path: Path, most_bytes: int) -> TextFile:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except FileNotFoundError:
        data = b""
    except OSError as error:
        raise YazsesError(Fault.BAD_FILE, f"{path}: {error.strerror}.") from error
    if len(data) > most_bytes:
        raise YazsesError(Fault.BAD_FILE, f"{path} is over 1 MiB, so it is not read. Shorten it.")
    try:
        # This tells the Unicode encodings apart by their first bytes, and tries no other.
        text = data.decode(encoding := json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        detail = f"{path}:{line} is not UTF-8, as it must be."
        raise YazsesError(Fault.BAD_FILE, detail, line=line) from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        detail = f"{path}:{line} has a NUL byte. Save it as plain UTF-8."
        raise YazsesError(Fault.BAD_FILE, detail, line=line)
    return TextFile(path, io.StringIO(text, newline="").readlines(), encoding, len(data))


def _replace(path: Path, data: bytes) -> None:
    """Replace the file in one step, owner-only. A link, as into a dotfiles folder, stays a link."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(prefix=".yazses-", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
