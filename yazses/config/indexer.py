"""The child process that reads a repository, and prints the `Index` of its names as JSON."""

import sys
from pathlib import Path

import msgspec

from yazses import system
from yazses.config.scan import Scan, distinctive_terms
from yazses.text.names import Index

MOST_NAMES = 5000
RECENT_FILES = 25


def index(root: Path) -> Index:
    scan = Scan(root)
    return Index.of(distinctive_terms(scan, MOST_NAMES, RECENT_FILES), scan.file_names(MOST_NAMES))


if __name__ == "__main__":
    system.process.end_with_parent()
    sys.stdout.buffer.write(msgspec.json.encode(index(Path(sys.argv[1]))))
