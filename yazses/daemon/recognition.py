"""Decode a clip while it is being recorded, so that its end leaves little or nothing to do.

The open phrase is drafted every second, and guessed at whenever the speaker falls quiet. Each
reading takes the start of the phrase as the one before left it, so none grows with the phrase. A
guess that covers all the speech is the result. One is dropped the moment that a better can start.
"""

import logging

import anyio
from anyio import to_thread
from msgspec.structs import replace

from yazses.core.evidence import Reading, is_speech, may_be_speech
from yazses.core.faults import Fault
from yazses.core.microphone.terms import Fate
from yazses.core.phrasing import TRAIL, Phrase, frames
from yazses.core.text import join_phrases, typable
from yazses.daemon.clip import Clip
from yazses.daemon.feedback import Feedback
from yazses.daemon.revision import Revision
from yazses.speech.audio import FRAME
from yazses.speech.recognizer import Interrupt, Interrupted, Recognizer
from yazses.speech.salvage import salvage
from yazses.speech.stream import Transcript

log = logging.getLogger(__name__)

DRAFT_EVERY = frames(1.0)
REDONE_IN_A_DRAFT = frames(3.0)
REDONE_IN_A_GUESS = frames(0.7)
"""Of the audio already read. A word is understood better once what follows it has been heard."""
THINKING = frames(0.4)
"""Quiet for this long with the key still down, and there is time for a draft."""


class Recognition:
    """The decoding of one clip."""

    def __init__(
        self,
        clip: Clip,
        transcript: Transcript,
        recognizer: Recognizer,
        reviser: Recognizer | None,
        feedback: Feedback,
    ) -> None:
        self._clip = clip
        self._stream = clip.stream
        self._transcript = transcript
        self._recognizer = recognizer
        self._revision = Revision(clip, transcript, reviser or recognizer)
        self._revises_all = reviser is not None
        self._feedback = feedback
        self._guessed: Phrase | None = None
        self._guess: Reading | None = None
        self._is_exact = True
        self._drafted_to = 0

    async def run(self) -> None:
        """Return once the clip has ended and its words are in the transcript."""
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._revision.run)
            while self._clip.fate is not Fate.DROP:
                if self._stream.closed:
                    await self._commit(self._stream.closed[0])
                    self._stream.closed.popleft()
                elif self._clip.ended:
                    break
                elif not await self._read_the_open_phrase():
                    await self._clip.changes.next()
            tasks.cancel_scope.cancel()

    async def _read_the_open_phrase(self) -> bool:
        phrase, quiet = self._stream.open, self._stream.quiet
        if not phrase or not may_be_speech(phrase.scores):
            return False
        undrafted = phrase.end - max(phrase.start, self._drafted_to)
        if quiet >= TRAIL and phrase != self._guessed:
            await self._read(phrase, REDONE_IN_A_GUESS)
        elif undrafted >= DRAFT_EVERY and not self._clip.fate and not TRAIL <= quiet < THINKING:
            if await self._read(phrase, REDONE_IN_A_DRAFT):
                self._drafted_to = phrase.end
        else:
            return False
        return True

    async def _commit(self, phrase: Phrase) -> None:
        if may_be_speech(phrase.scores):
            if phrase != self._guessed:
                await self._read(phrase, REDONE_IN_A_GUESS)
            if self._clip.fate is Fate.DROP:
                return
            audio, hint = self._stream.audio(phrase), self._transcript.hint(phrase)
            if not (reading := self._guess):
                reading, whole = await to_thread.run_sync(salvage, self._recognizer, audio, hint)
                if not whole:
                    self._feedback.tell(Fault.DECODE_FAILED)
            words = self._transcript.accept(phrase, reading)
            if words and self._guess and (self._revises_all or not self._is_exact):
                self._revision.add(audio, replace(hint, draft=words))
        self._guessed = self._guess = None

    def _is_stale(self, phrase: Phrase) -> bool:
        if self._clip.fate is Fate.DROP or (self._clip.fate and phrase == self._guessed):
            return True
        if self._stream.closed:
            return self._stream.closed[0] != phrase
        return self._stream.quiet >= TRAIL and self._stream.open != phrase

    async def _read(self, phrase: Phrase, redone: int) -> bool:
        """Returns False if it was interrupted."""
        interrupt = Interrupt()

        async def interrupt_when_stale() -> None:
            await self._clip.changes.until(lambda: self._is_stale(phrase))
            interrupt.set()

        hint = self._transcript.hint(phrase)
        if self._guess and self._guessed:
            shared = min(len(self._guessed.heard()), len(phrase.heard()))
            settled = max(0, shared - redone) * FRAME
            hint = replace(hint, draft=self._guess.text, memory=self._guess.memory, settled=settled)
        arguments = self._stream.audio(phrase), hint, interrupt
        async with anyio.create_task_group() as watcher:
            watcher.start_soon(interrupt_when_stale)
            try:
                self._guess = await to_thread.run_sync(self._recognizer.read, *arguments)
                self._is_exact = not (hint.memory and hint.settled)
                self._show(phrase, self._guess)
            except Interrupted:
                return False
            except Exception:
                log.exception("clip %d: a phrase failed to decode", self._clip.number)
                self._guess = None
            finally:
                watcher.cancel_scope.cancel()
        self._guessed = phrase
        return True

    def _show(self, phrase: Phrase, guess: Reading) -> None:
        guessed = typable(guess.text) if is_speech(phrase.scores, guess) else ""
        self._clip.words_so_far = join_phrases(self._transcript.text, guessed)
