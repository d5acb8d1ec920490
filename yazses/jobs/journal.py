"""A file that only grows, a JSON line at a time, so that a kill loses at most the last line."""

import os
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from yazses.faults import Fault, YazsesError

FORMAT = 1

T = TypeVar("T")


class Header(Struct):
    format: int


class Journal(Generic[T]):
    def __init__(self, path: Path, entry: Any) -> None:
        self._path = path
        self._decoder: msgspec.json.Decoder[T] = msgspec.json.Decoder(entry)
        self._whole_bytes = 0
        self.entries: list[T] = []
        if path.exists():
            self._read()

    def append(self, entry: T) -> None:
        header = [] if self._whole_bytes else [Header(FORMAT)]
        lines = msgspec.json.Encoder().encode_lines([*header, entry])
        with os.fdopen(os.open(self._path, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
            file.truncate(file.seek(self._whole_bytes))  # This drops any half-written line.
            file.write(lines)
        self._whole_bytes += len(lines)
        self.entries.append(entry)

    def _read(self) -> None:
        with self._path.open("rb") as file:
            for line in file:
                try:
                    if not line.endswith(b"\n"):
                        return
                    if self._whole_bytes:
                        self.entries.append(self._decoder.decode(line))
                    elif msgspec.json.decode(line, type=Header).format > FORMAT:
                        raise YazsesError(Fault.NEWER_JOB)
                except ValueError:
                    return
                self._whole_bytes += len(line)
