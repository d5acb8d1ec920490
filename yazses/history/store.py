"""The dictations on the disk, in one owner-only SQLite file. Every method blocks.

Each call has a connection of its own, so the daemon and the command can both use the file.
"""

import contextlib
import sqlite3
import time
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import msgspec

from yazses import paths
from yazses.faults import Fault, YazsesError
from yazses.wire import PastDictation

DAY_S = 86_400
NEWEST = 2**62
_TABLE = "CREATE TABLE IF NOT EXISTS dictations (id INTEGER PRIMARY KEY, words TEXT, entry BLOB)"
_decode = msgspec.json.Decoder(PastDictation).decode


def folded(text: str) -> str:
    """A search ignores letter case and accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(each for each in letters if not "\u0300" <= each <= "\u036f")


def searchable(entry: PastDictation) -> str:
    return folded(entry.text if entry.raw == entry.text else f"{entry.text}\n{entry.raw}")


class Store:
    def __init__(self) -> None:
        self._file = paths.history_file()

    def save(self, entries: list[PastDictation], days: int) -> None:
        """Add or replace the entries. One that has no text is removed."""
        with self._open(create=True) as database:
            _period(database, days)
            for entry in entries:
                if entry.text:
                    row = entry.id, searchable(entry), msgspec.json.encode(entry)
                    database.execute("REPLACE INTO dictations VALUES (?, ?, ?)", row)
                else:
                    database.execute("DELETE FROM dictations WHERE id = ?", [entry.id])

    def find(self, search: str, before: int | None, limit: int) -> list[PastDictation]:
        """Return the newest entries that have all the words of `search`."""
        if not self._file.exists():
            return []
        words = folded(search).split()
        query = f"SELECT entry FROM dictations WHERE id < ?{' AND instr(words, ?)' * len(words)}"
        with self._open() as database:
            values = before or NEWEST, *words, limit
            rows = database.execute(f"{query} ORDER BY id DESC LIMIT ?", values)
            return [_decode(entry) for [entry] in rows]

    def expire(self, days: int) -> int:
        """Remove what is too old, and return the lowest id that may stay.

        With 0 days, the last period that was set still holds. A slip in the settings therefore
        neither wipes the history nor keeps it for ever.
        """
        if not self._file.exists():
            return 0
        with self._open() as database:
            oldest = int((time.time() - _period(database, days) * DAY_S) * 1000)
            database.execute("DELETE FROM dictations WHERE id < ?", [oldest])
        return oldest

    def clear(self) -> None:
        for file in (self._file, Path(f"{self._file}-journal")):
            file.unlink(missing_ok=True)

    @contextlib.contextmanager
    def _open(self, *, create: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            if create:  # SQLite gives its journal the mode of this file.
                paths.make_private(self._file.parent)
                self._file.touch(mode=0o600)
            database = sqlite3.connect(f"{self._file.absolute().as_uri()}?mode=rw", uri=True)
            with contextlib.closing(database), database:
                database.execute("PRAGMA secure_delete = ON")  # Deleted words are overwritten.
                database.execute(_TABLE)
                yield database
        except (OSError, sqlite3.Error, msgspec.DecodeError) as error:
            raise YazsesError(Fault.HISTORY_FAILED, f"{self._file}: {error}.") from error


def _period(database: sqlite3.Connection, days: int) -> int:
    """Return `days`, or for 0 the latest other number, which the file's header remembers."""
    [remembered] = database.execute("PRAGMA user_version").fetchone()
    if days and days != remembered:
        database.execute(f"PRAGMA user_version = {days:d}")
    return days or int(remembered)
