"""The child process that reads a repository, and prints its names with their sounds as JSON."""

import json
import sys
from pathlib import Path

from yazses import system
from yazses.config.scan import distinctive_terms
from yazses.text.names import sounds_of

MOST_NAMES = 5000
RECENT_FILES = 25


def index(root: Path) -> dict[str, str]:
    """The sounds are made here, where the time that they take delays no dictation."""
    return sounds_of(distinctive_terms(root, MOST_NAMES, RECENT_FILES))


if __name__ == "__main__":
    system.process.end_with_parent()
    print(json.dumps(index(Path(sys.argv[1]))))
