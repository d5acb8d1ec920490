"""Read and write the small text files that people edit."""

import codecs
import os
import tempfile
from pathlib import Path

from yazses.core.faults import Fault, YazsesError

MAX_BYTES = 1 << 20


def read_text(path: Path) -> str:
    """The file's text with plain line ends, whatever editor saved it; empty if it is absent."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise YazsesError(Fault.BAD_FILE, f"{path}: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise YazsesError(Fault.BAD_FILE, f"{path} is over 1 MiB.")
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise YazsesError(Fault.BAD_FILE, f"{path}:{line} is not UTF-8. Save it so.") from error
    if "\0" in text:
        raise YazsesError(Fault.BAD_FILE, f"{path} is not UTF-8. Save it so.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_text(path: Path, text: str) -> None:
    """Replace the file in one step, owner-only. A link, as into a dotfiles folder, stays a link."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(prefix=".yazses-", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
