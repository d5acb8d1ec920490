"""The daemon's log. Heard words may appear at DEBUG, and at no other level."""

import logging
import os
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler

from yazses import paths

MAX_BYTES = 1 << 20
OLD_FILES = 3


class _PrivateFile(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        stream = super()._open()
        os.fchmod(stream.fileno(), 0o600)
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
