"""The daemon's log. Heard words may appear at DEBUG, and at no other level."""

import logging
import sys
from collections.abc import Callable
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from yazses import paths
from yazses.faults import is_disk_full

MAX_BYTES = 1 << 20
OLD_FILES = 3


class _PrivateFile(RotatingFileHandler):
    on_full_disk: Callable[[], object] | None = None
    _is_full = _was_full = False

    def emit(self, record: logging.LogRecord) -> None:
        self._was_full, self._is_full = self._is_full, False
        super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:
        if is_disk_full(sys.exception()) and self.on_full_disk:
            self._is_full = True
            if not self._was_full:
                self.on_full_disk()

    def _open(self) -> TextIOWrapper:
        stream = super()._open()
        Path(self.baseFilename).chmod(0o600)
        return stream


def start_logging(level: str) -> None:
    paths.make_private(paths.state_dir())
    file = _PrivateFile(paths.log_file(), "a", MAX_BYTES, OLD_FILES, "utf-8")
    logging.basicConfig(
        format="%(asctime)s %(levelname)s %(message)s",
        handlers=[logging.StreamHandler(), file],
        force=True,
    )
    logging.getLogger("yazses").setLevel(level.upper())
    logging.raiseExceptions = False  # A full disk must not stop dictation.


def when_the_disk_fills(tell: Callable[[], object] | None) -> None:
    """`tell` is called, on any thread, once each time that the log runs out of room."""
    for handler in logging.getLogger().handlers:
        if isinstance(handler, _PrivateFile):
            handler.on_full_disk = tell
