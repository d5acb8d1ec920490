"""Remember each dictation with its time and its target, and keep the store in step."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import anyio
from anyio import to_thread

from yazses.actions import LOCK_SCREEN, Target
from yazses.changes import Changes
from yazses.config.current import Configuration
from yazses.dictation.clip import Clip
from yazses.dictation.feedback import Feedback
from yazses.dictation.sound import Sound
from yazses.faults import Fault, YazsesError
from yazses.history.store import NEWEST, Store, folded, searchable
from yazses.wire import Dictation, PastDictation

T = TypeVar("T")

REMEMBERED = 1000
MOST_FAILED = 5
"""The sound of this many failed clips is kept, in memory only, so that they can be tried again."""
EXPIRE_EVERY_S = 600


@dataclass(eq=False)
class Entry:
    id: int
    dictation: Dictation
    application: str = ""
    program: str = ""
    is_secret: bool = False
    """It was said to a password prompt, to a lock screen or in no hold, so it is not stored."""
    sound: Sound | None = None
    is_stored: bool = False

    def past(self) -> PastDictation:
        said = self.dictation
        where = self.application, self.program
        failed = self.sound is not None
        return PastDictation(
            self.id, self.id / 1e3, said.text, said.raw, said.typed, *where, failed
        )


class History:
    def __init__(self, config: Configuration, feedback: Feedback) -> None:
        self._config, self._feedback = config, feedback
        self._store, self._one_at_a_time = Store(), anyio.Lock()
        self._unsaved: dict[int, Entry] = {}
        self._changes = Changes()
        self._latest_id = 0
        self._is_failing = False
        self.entries: list[Entry] = []

    def latest(self, n: int) -> Entry:
        said = [entry for entry in self.entries if entry.dictation.text]
        if n > len(said):
            raise YazsesError(Fault.NO_SUCH_DICTATION)
        return said[-n]

    def add(self, dictation: Dictation, clip: Clip | None) -> Entry:
        """Call this as soon as the words are known, so that a crash while typing loses none."""
        self._latest_id = max(int(time.time() * 1e3), self._latest_id + 1)
        target = (clip and clip.target) or Target("")
        entry = Entry(self._latest_id, dictation, target.application, target.program.name)
        entry.is_secret = not clip or target == LOCK_SCREEN or target.program.kind == "password"
        entry.sound = clip.sound if clip and clip.has_failed else None
        self.entries.append(entry)
        self.update(entry)
        return entry

    def update(self, entry: Entry) -> None:
        """Take note that an entry has changed. One with neither text nor sound is forgotten."""
        if entry not in self.entries:  # The history was cleared meanwhile.
            return
        for old in [each for each in self.entries if each.sound is not None][:-MOST_FAILED]:
            old.sound = None
        kept = (each for each in self.entries if each.dictation.text or each.sound is not None)
        self.entries = list(kept)[-REMEMBERED:]
        is_wanted = self._config.settings.history.days and entry.dictation.text
        if entry.is_stored or (is_wanted and not entry.is_secret):
            entry.is_stored, self._unsaved[entry.id] = True, entry
            self._changes.announce()

    async def find(self, search: str, before: int | None, limit: int) -> list[PastDictation]:
        await self.save()
        async with self._one_at_a_time:
            stored = await to_thread.run_sync(self._store.find, search, before, limit)
        words, found = folded(search).split(), {each.id: each for each in stored}
        for past in (entry.past() for entry in self.entries if entry.id < (before or NEWEST)):
            is_match = not words or all(map(searchable(past).__contains__, words))
            if is_match and (past.text or past.failed):
                found[past.id] = past
        return [found[id] for id in sorted(found, reverse=True)[:limit]]

    async def clear(self) -> None:
        self.entries, self._unsaved = [], {}
        async with self._one_at_a_time:
            await to_thread.run_sync(self._store.clear)

    async def run(self) -> None:
        await self.expire()
        stored = await self._try(lambda: self._store.find("", None, REMEMBERED)) or []
        self.entries[:0] = map(_restored, reversed(stored))
        self._latest_id = max([self._latest_id, *(each.id for each in stored)])
        while True:
            with anyio.move_on_after(EXPIRE_EVERY_S):
                while True:
                    await self._changes.until(lambda: self._unsaved)
                    await self.save()
            await self.expire()

    async def save(self) -> None:
        with anyio.CancelScope(shield=True):
            async with self._one_at_a_time:  # Inside it, `clear` cannot come in between.
                entries, self._unsaved = list(map(_for_the_disk, self._unsaved.values())), {}
                if entries:
                    days = self._config.settings.history.days
                    await self._try(lambda: self._store.save(entries, days))

    async def expire(self) -> None:
        async with self._one_at_a_time:
            days = self._config.settings.history.days
            oldest = await self._try(lambda: self._store.expire(days)) or 0
        self.entries = [each for each in self.entries if each.id >= oldest or not each.is_stored]

    async def _try(self, action: Callable[[], T]) -> T | None:
        """Dictation goes on without the store, and the user is told once."""
        try:
            result = await to_thread.run_sync(action)
        except YazsesError as error:
            if not self._is_failing:
                self._feedback.tell(error.fault, error.detail)
            self._is_failing = True
            return None
        self._is_failing = False
        return result


def _for_the_disk(entry: Entry) -> PastDictation:
    past = entry.past()
    past.failed = False  # The sound that another try needs is not stored.
    past.text = "" if entry.is_secret else past.text
    return past


def _restored(past: PastDictation) -> Entry:
    dictation = Dictation(past.text, past.typed, past.raw)
    return Entry(past.id, dictation, past.application, past.program, is_stored=True)
