"""Find the recordings that a job is about."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from yazses import system
from yazses.faults import Fault, YazsesError

MEDIA_SUFFIXES = {
    ".3g2", ".3ga", ".3gp", ".aac", ".ac3", ".adts", ".aif", ".aifc", ".aiff", ".amr", ".ape",
    ".asf", ".au", ".avi", ".awb", ".bwf", ".caf", ".dss", ".dts", ".eac3", ".f4v", ".flac", ".flv",
    ".m2t", ".m2ts", ".m4a", ".m4b", ".m4r", ".m4v", ".mka", ".mkv", ".mov", ".mp2", ".mp3", ".mp4",
    ".mpa", ".mpc", ".mpeg", ".mpg", ".mpga", ".mxf", ".oga", ".ogg", ".ogv", ".opus", ".qt", ".ra",
    ".rf64", ".rm", ".spx", ".tta", ".vob", ".w64", ".wav", ".weba", ".webm", ".wma", ".wmv",
    ".wtv", ".wv",
}  # fmt: skip
"""Only these are taken from a folder. A file that is named directly may have any suffix."""
ALSO_TYPESCRIPT = {".ts", ".mts"}
"""These are taken unless they hold text."""


def is_media(path: Path) -> bool:
    if path.name.startswith("."):
        return False
    suffix = path.suffix.lower()
    return suffix in MEDIA_SUFFIXES or (suffix in ALSO_TYPESCRIPT and _is_binary(path))


def _is_binary(path: Path) -> bool:
    try:
        with open_regular(path) as file:
            return b"\0" in file.read(4096)
    except YazsesError as error:  # A file that cannot be read is taken, so as to be reported.
        return error.fault is not Fault.FILE_EMPTY


def recordings_in(folder: Path, *, recursive: bool) -> Iterator[Path]:
    """Yield them in order. A folder that cannot be listed is yielded too, to be reported."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield folder
        return
    for entry in entries:
        if (is_link := system.files.is_link(entry)) and system.files.links_to_a_share(Path(entry)):
            continue
        if is_link or not entry.is_dir():
            if is_media(Path(entry)):
                yield Path(entry)
        elif recursive and not entry.name.startswith("."):
            yield from recordings_in(Path(entry), recursive=True)


def open_regular(path: Path) -> BinaryIO:
    """Open without blocking, which a FIFO would do, and only if `path` is a file with content."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise YazsesError(Fault.FILE_UNREADABLE)
        file = os.fdopen(os.open(path, os.O_RDONLY | system.files.WITHOUT_WAITING), "rb")
    except (FileNotFoundError, NotADirectoryError) as error:
        raise YazsesError(Fault.FILE_NOT_FOUND) from error
    except OSError as error:
        raise YazsesError(Fault.FILE_UNREADABLE) from error
    if not os.fstat(file.fileno()).st_size:
        file.close()
        raise YazsesError(Fault.FILE_EMPTY)
    return file
