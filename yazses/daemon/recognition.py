"""Decode a clip while it is being recorded, so that its end leaves little or nothing to do.

Closed phrases are decoded once. The open one is guessed at whenever the speaker falls quiet, and
every so often in between. A guess that covers all the speech is the result; any other is the
draft that speeds up the next. A guess is dropped the moment that a better one can start.
"""

import logging

import anyio
from anyio import to_thread

from yazses.core.evidence import Reading, is_speech, may_be_speech
from yazses.core.faults import Fault
from yazses.core.microphone.terms import Fate
from yazses.core.phrasing import TRAIL, Phrase, frames
from yazses.core.text import join_phrases, typable
from yazses.daemon.clip import Clip
from yazses.daemon.feedback import Feedback
from yazses.speech.recognizer import Interrupt, Interrupted, Recognizer
from yazses.speech.stream import Transcript

log = logging.getLogger(__name__)

DRAFT_EVERY = frames(1.5)


class Recognition:
    """The decoding of one clip."""

    def __init__(
        self, clip: Clip, transcript: Transcript, recognizer: Recognizer, feedback: Feedback
    ) -> None:
        self._clip = clip
        self._stream = clip.stream
        self._transcript = transcript
        self._recognizer = recognizer
        self._feedback = feedback
        self._guessed: Phrase | None = None
        self._guess: Reading | None = None

    async def run(self) -> None:
        """Return once the clip has ended and its words are in the transcript."""
        while self._clip.fate is not Fate.DROP:
            if self._stream.closed:
                await self._commit(self._stream.closed[0])
                self._stream.closed.popleft()
            elif self._clip.ended:
                return
            elif phrase := self._worth_a_guess():
                await self._read(phrase)
            else:
                await self._clip.changes.next()

    async def _commit(self, phrase: Phrase) -> None:
        if may_be_speech(phrase.scores):
            for _attempt in range(2):
                if phrase != self._guessed or not self._guess:
                    await self._read(phrase)
            if self._guess and phrase == self._guessed:
                self._transcript.accept(phrase, self._guess)
            elif self._clip.fate is not Fate.DROP:
                self._feedback.tell(Fault.DECODE_FAILED)
        self._guessed = self._guess = None

    def _worth_a_guess(self) -> Phrase | None:
        phrase = self._stream.open
        if not phrase or phrase == self._guessed or not may_be_speech(phrase.scores):
            return None
        unread = phrase.end - (self._guessed.end if self._guessed else phrase.start)
        if self._stream.quiet >= TRAIL or (unread >= DRAFT_EVERY and not self._clip.fate):
            return phrase
        return None

    def _is_stale(self, phrase: Phrase) -> bool:
        if self._clip.fate is Fate.DROP:
            return True
        if self._stream.closed:
            return self._stream.closed[0] != phrase
        return self._stream.quiet >= TRAIL and self._stream.open != phrase

    async def _read(self, phrase: Phrase) -> None:
        interrupt = Interrupt()

        async def interrupt_when_stale() -> None:
            await self._clip.changes.until(lambda: self._is_stale(phrase))
            interrupt.set()

        hint = self._transcript.hint(phrase, draft=self._guess.text if self._guess else "")
        arguments = self._stream.audio(phrase), hint, interrupt
        async with anyio.create_task_group() as watcher:
            watcher.start_soon(interrupt_when_stale)
            try:
                self._guess = await to_thread.run_sync(self._recognizer.read, *arguments)
                self._guessed = phrase
                self._show(phrase, self._guess)
            except Interrupted:
                pass
            except Exception:
                log.exception("clip %d: a phrase failed to decode", self._clip.number)
                self._guessed, self._guess = phrase, None
            watcher.cancel_scope.cancel()

    def _show(self, phrase: Phrase, guess: Reading) -> None:
        guessed = typable(guess.text) if is_speech(phrase.scores, guess) else ""
        self._clip.words_so_far = join_phrases(self._transcript.text, guessed)
