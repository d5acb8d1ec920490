"""The socket's methods for past dictations. No MCP tool leads to them."""

from typing import TYPE_CHECKING

import anyio.lowlevel

from yazses import wire
from yazses.dictation.clip import Clip
from yazses.dictation.states import Disposition, Purpose
from yazses.faults import Fault, YazsesError
from yazses.wire import Methods, Update

if TYPE_CHECKING:
    from yazses.daemon.main import Daemon


class HistoryMethods:
    def __init__(self, parts: "Daemon") -> None:
        self._parts, self._history = parts, parts.history

    def table(self) -> Methods:
        return {wire.History: self.find, wire.ClearHistory: self.clear, wire.Retry: self.retry}

    async def find(self, call: wire.History, update: Update) -> list[wire.PastDictation]:
        return await self._history.find(call.search, call.before, call.limit)

    async def clear(self, call: wire.ClearHistory, update: Update) -> wire.Done:
        self._parts.delivery.interpreter.latest = ""
        await self._history.clear()
        return wire.Done()

    async def retry(self, call: wire.Retry, update: Update) -> wire.PastDictation:
        """The words are only returned. They are never typed or obeyed from here."""
        if not (failed := [each for each in self._history.entries if each.sound is not None]):
            raise YazsesError(Fault.NOTHING_TO_RETRY)
        entry, clip = failed[-1], Clip(0, Purpose.DICTATION, self._parts.config.settings)
        for samples in (entry.sound or clip.sound).blocks():
            clip.add(samples)
            await anyio.lowlevel.checkpoint()
        clip.release(Disposition.KEEP)
        clip.end()
        words = await self._parts.transcriber.words(clip)
        if clip.has_failed or not words:
            raise YazsesError(Fault.RETRY_FAILED)
        entry.dictation, entry.sound = wire.Dictation(words, typed=False, raw=words), None
        self._history.update(entry)
        return entry.past()
