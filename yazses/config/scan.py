"""Find the words of a repository that an engine would not spell right unaided."""

import re
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile
from pathlib import Path

from yazses.config.repository import Entry, entries, text_of
from yazses.text.names import PART

MOST_LISTED = 100_000
MOST_READ = 20_000
MOST_CHARACTERS = 24_000_000
MOST_CPU_S = 8
MOST_COUNTED = 150_000
"""This many different names are counted, which bounds the memory."""
FILE_NAME_WEIGHT = 3
NAMES_PER_RECENT_FILE = 100
CHECKOUT_S = 60
"""A checkout writes every file within about this time, which makes none of them recent."""
LONGEST_UNSPACED = 60
"""A longer stretch with no space is likely to be a key, a hash or encoded data."""

_IDENTIFIER = re.compile(r"(?<![\w\\])_*([A-Za-z][A-Za-z0-9_]{2,30}[A-Za-z0-9])\b")
_IMPORTED = re.compile(r"\n[ \t]*(?:from|import|use) ([a-z]{6,20})\b")
_FILE_NAME = re.compile(r"[A-Za-z][\w.-]{4,31}", re.ASCII)
_PLAIN_NAME = re.compile(r"\w[\w.-]{0,63}", re.ASCII)
_SECRET_WORDS = "pass|pwd|secret|token|key|auth|credential"
# Three spellings are matched three times as fast as with `re.IGNORECASE`.
_SECRET_VALUE = re.compile(
    rf"(?:{_SECRET_WORDS}|{_SECRET_WORDS.title()}|{_SECRET_WORDS.upper()})"
    r"\w{0,20}[\"'\]]{0,2}[ \t]{0,40}[:=>].*"
)
_LOGIN = re.compile(r"://[^\s/]*")


class Scan:
    """One look at a repository, within one budget of processor time."""

    def __init__(self, root: Path) -> None:
        self.root, self.deadline = root, time.process_time() + MOST_CPU_S
        listed = islice(entries(root), MOST_LISTED)
        in_time = takewhile(lambda _: time.process_time() < self.deadline - MOST_CPU_S / 2, listed)
        self.files = sorted(filter(None, in_time), key=lambda file: (-file.changed_at, file.path))

    def file_names(self, most: int) -> list[str]:
        """Return the names of the newest files and of their folders."""
        files = (file.path for file in self.files[:most] if not file.is_ignored())
        names = (name for path in files for name in path[len(str(self.root)) + 1 :].split("/"))
        return [*filter(_PLAIN_NAME.fullmatch, dict.fromkeys(names))]


def distinctive_terms(scan: Scan, most: int, recent_files: int = 0) -> list[str]:
    """Return the terms of the latest `recent_files`, and then those that most files use.

    The newest files are read first, so a limit leaves out only the oldest.
    """
    root, files, deadline = scan.root, scan.files, scan.deadline
    first = [root.name] if _FILE_NAME.fullmatch(root.name) else []
    uses: Counter[str] = Counter()
    for count, (file, text) in enumerate(islice(_texts(files, deadline), MOST_READ)):
        own, names = _names_of(Path(file.path)), _names_in(text)
        if count < recent_files and file.changed_at > files[-1].changed_at + CHECKOUT_S:
            first += [*own, *names][:NAMES_PER_RECENT_FILE]
        found = own * FILE_NAME_WEIGHT + names
        uses.update(found if len(uses) < MOST_COUNTED else filter(uses.__contains__, found))
    return list(dict.fromkeys([*first, *(name for name, _ in uses.most_common(most))]))[:most]


def _texts(files: list[Entry], deadline: float) -> Iterator[tuple[Entry, str]]:
    characters = 0
    for file in files:
        if characters >= MOST_CHARACTERS or time.process_time() > deadline:
            return
        if not file.is_ignored() and (text := text_of(file.path)):
            characters += len(text)
            if "PRIVATE KEY" not in text:
                yield file, text


def _names_of(file: Path) -> list[str]:
    return [file.name] if _FILE_NAME.fullmatch(file.name) else []


def _names_in(text: str) -> list[str]:
    text = _SECRET_VALUE.sub(lambda found: _label(found[0]), _LOGIN.sub(" ", text))
    stretches = dict.fromkeys(text.split())
    short = " ".join([each for each in stretches if len(each) <= LONGEST_UNSPACED])
    words = dict.fromkeys(_IDENTIFIER.findall(short))
    return [*filter(_is_compound, words), *dict.fromkeys(_IMPORTED.findall(f"\n{text}"))]


def _label(assignment: str) -> str:
    """What is assigned to `api_key` is a secret, but `api_key` is a name like any other."""
    return re.split("[:=>]", assignment, maxsplit=1)[0]


def _is_compound(word: str) -> bool:
    """Whether it has two to four parts that can be said. Keys and hashes have many tiny ones."""
    parts = PART.findall(word)
    return 2 <= len(parts) <= 4 and len(word) / len(parts) >= 2.5 and not re.search(r"\d{4}", word)
