"""Recognise files whose headers mislead: those that a killed recorder leaves, and joined ones."""

import os
import re
from typing import BinaryIO

MOST_CHUNKS = 1000
_CHUNK_NAME = re.compile(rb"[A-Za-z_][\w ]{3}")


def wav_outruns_its_header(file: BinaryIO) -> bool:
    """Whether more sound follows the length that a WAV file states, where only tags belong."""
    size, header = file.seek(0, os.SEEK_END), _read(file, 0, 12)
    if (header[:4], header[8:]) != (b"RIFF", b"WAVE"):
        return False
    at = 12
    for _ in range(MOST_CHUNKS):
        chunk = _read(file, at, 8)
        at += 8 + int.from_bytes(chunk[4:], "little")
        if chunk[:4] == b"data":
            # A chunk of odd length should be padded by a byte, but not every program does so.
            return at + 8 < size and not any(_starts_tags(file, at + n, size) for n in (0, 1))
        at += at % 2
    return False


def joined_wavs(file: BinaryIO) -> list[int]:
    """Return where each further WAV file starts, if several were put end to end."""
    starts, at = list[int](), 0
    while len(starts) < MOST_CHUNKS:
        header = _read(file, at, 12)
        if (header[:4], header[8:]) != (b"RIFF", b"WAVE"):
            break
        starts.append(at)
        at += 8 + int.from_bytes(header[4:8], "little")
        at += _read(file, at + 1, 4) == b"RIFF"  # A file of odd length may be padded.
    return starts[1:]


def mp4_lacks_its_index(file: BinaryIO) -> bool:
    """Whether this is an MP4 or QuickTime file without a whole `moov` box."""
    size, at = file.seek(0, os.SEEK_END), 0
    if _read(file, 4, 4) != b"ftyp":
        return False
    for _ in range(MOST_CHUNKS):
        box = _read(file, at, 16)
        length = int.from_bytes(box[:4])
        at += int.from_bytes(box[8:]) if length == 1 else length or size - at
        if box[4:8] == b"moov" or at >= size:
            return box[4:8] != b"moov" or at > size
    return False


def _starts_tags(file: BinaryIO, at: int, size: int) -> bool:
    chunk = _read(file, at, 8)
    fits = at + 8 + int.from_bytes(chunk[4:], "little") <= size
    return chunk[:3] in (b"ID3", b"TAG") or (fits and bool(_CHUNK_NAME.match(chunk)))


def _read(file: BinaryIO, at: int, count: int) -> bytes:
    file.seek(at)
    return file.read(count)
