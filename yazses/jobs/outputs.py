"""Write transcripts to disk, whole or not at all."""

import errno
import os
from pathlib import Path

from yazses import system
from yazses.config.files import write_text
from yazses.faults import Fault, YazsesError, is_disk_full, ungrouped
from yazses.jobs.tasks import Writing
from yazses.jobs.transcript.formats import Document


def check(path: Path, *, replace: bool) -> None:
    """Raise unless a transcript may go to `path`."""
    if not system.files.is_plain_name(path.name):
        raise YazsesError(Fault.CANNOT_WRITE)
    if os.path.lexists(path) and not replace:
        raise YazsesError(Fault.OUTPUT_EXISTS)
    folder = next(parent for parent in path.resolve().parents if os.path.lexists(parent))
    is_special = os.path.exists(path) and not path.is_file()  # noqa: PTH110 (It never raises.)
    if is_special or not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
        raise YazsesError(Fault.CANNOT_WRITE)


def write(path: Path, document: Document, writing: Writing) -> None:
    text = document.written(writing.format, with_words=writing.word_times)
    try:
        # A job that was killed just after writing finds its own file.
        if not path.is_file() or path.read_bytes() != text.encode():
            check(path, replace=writing.replace)
            write_text(path, text)
    except OSError as error:
        fault = Fault.DISK_FULL if _has_no_room(error) else Fault.CANNOT_WRITE
        raise YazsesError(fault, f"{path}: {error.strerror}.") from error


def explained(raised: Exception) -> YazsesError:
    if isinstance(error := ungrouped(raised), YazsesError):
        return error
    is_full = isinstance(error, OSError) and _has_no_room(error)
    return YazsesError(Fault.DISK_FULL if is_full else Fault.INTERNAL, f"{error!r}.")


def _has_no_room(error: OSError) -> bool:
    return is_disk_full(error) or error.errno == errno.EFBIG
