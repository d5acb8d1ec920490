"""The phrase loop, which turns every recording into text: a dictation, an answer or a file.

Each closed phrase is finished by the engine and added to the transcript. While a recording is live,
the engine may also draft the open phrase, so that little or nothing is left to do at the release.
"""

import logging
from collections.abc import Callable
from time import process_time
from typing import TypeVar

import anyio
from anyio import to_thread

from yazses.audio.phrasing import TRAIL, Phrase, frames
from yazses.audio.recording import Recording, Speech
from yazses.faults import Fault
from yazses.recognition.engine import Cancel, Cancelled, Engine, Progress, Session
from yazses.recognition.retry import retry
from yazses.recognition.revision import Revision
from yazses.recognition.seams.decoding import SeamDecoder
from yazses.recognition.transcript import Transcript

log = logging.getLogger(__name__)

T = TypeVar("T")


class PhraseLoop:
    def __init__(
        self,
        recording: Recording,
        transcript: Transcript,
        engine: Engine,
        *,
        reviser: Engine | None = None,
        hear_seams: bool = True,
        on_loss: Callable[[Fault], None] | None = None,
    ) -> None:
        """With `on_loss`, a failed phrase is retried, and `on_loss` is told of any lost speech."""
        self._recording, self._transcript, self._engine = recording, transcript, engine
        self._revises_all, self._hears_seams = reviser is not None, hear_seams
        self._on_loss = on_loss
        self._tasks = anyio.create_task_group()
        self._revision = Revision(recording, transcript, reviser or engine)
        self._seams = SeamDecoder(engine, self._tasks)
        self._session: Session | None = None
        self._cpu_at_start_s = process_time()
        recording.longest = frames(engine.traits.longest_phrase_s)

    async def run(self) -> None:
        """Return when every closed phrase is in the transcript and the recording is not live."""
        recording = self._recording
        async with self._tasks as tasks:
            tasks.start_soon(self._revision.run)
            while not recording.discarded:
                if recording.closed:
                    if recording.closed[0].may_be_speech:
                        await self._finish(recording.speech(recording.closed[0]))
                    recording.closed.popleft()
                    self._session = None
                elif not recording.live:
                    break
                elif not await self._draft():
                    await recording.changes.next()
            tasks.cancel_scope.cancel()

    async def _draft(self) -> bool:
        """Draft the open phrase if the engine wants to, and say whether to look again at once."""
        recording = self._recording
        phrase, paused = recording.open, recording.quiet >= TRAIL
        if not phrase or not phrase.may_be_speech or (recording.released and not paused):
            return False
        if not self._wants_update(phrase, recording.quiet):
            return False
        speech = recording.speech(phrase)
        self._seams.prepare(speech, paused=paused)
        try:
            draft = await self._call(self._open().update, speech, lambda: self._is_stale(phrase))
        except Cancelled:
            return True
        except Exception:
            log.exception("a draft failed to decode")
            return False
        self._transcript.show(draft)
        return True

    async def _finish(self, speech: Speech) -> None:
        context = self._transcript.context
        self._seams.prepare(speech, paused=True)
        try:
            result = await self._call(self._open().finish, speech, lambda: False)
        except Cancelled:
            return
        except Exception:
            if not self._on_loss:
                raise
            log.exception("a phrase failed to decode")
            result, is_whole = await to_thread.run_sync(retry, self._engine, context, speech)
            if not is_whole:
                self._on_loss(Fault.DECODE_FAILED)
        else:
            if self._on_loss and speech.phrase.is_clearly_speech and not result.is_speech:
                self._on_loss(Fault.NO_WORDS)
        words = self._transcript.accept(speech.phrase, result, await self._seams.across(speech))
        if self._hears_seams:
            self._seams.follow(speech, words, self._transcript.context.language)
        if words and (self._revises_all or not result.is_exact):
            self._revision.add(speech, context)

    def _open(self) -> Session:
        self._session = self._session or self._engine.open(self._transcript.context)
        return self._session

    def _wants_update(self, phrase: Phrase, quiet: int) -> bool:
        load = (process_time() - self._cpu_at_start_s) / self._recording.seconds
        return self._open().wants_update(Progress(phrase, quiet, self._recording.released, load))

    def _is_stale(self, drafted: Phrase) -> bool:
        """Whether the draft that is under way is needless, or a better one could start now."""
        recording = self._recording
        if recording.released and not self._wants_update(drafted, TRAIL):
            return True
        if recording.closed:
            return recording.closed[0] != drafted
        return recording.quiet >= TRAIL and recording.open != drafted

    async def _call(
        self, decode: Callable[[Speech, Cancel], T], speech: Speech, is_stale: Callable[[], bool]
    ) -> T:
        async def cancel_when_unwanted() -> None:
            await self._recording.changes.until(lambda: self._recording.discarded or is_stale())
            cancel.set()

        cancel = Cancel()
        watcher = self._tasks.create_task(cancel_when_unwanted())
        try:
            return await to_thread.run_sync(decode, speech, cancel)
        finally:
            watcher.cancel()
