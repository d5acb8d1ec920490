"""Decode a clip while it is being recorded, so that its end leaves little or nothing to do.

The open phrase is drafted every second, and guessed at whenever the speaker falls quiet. A guess
takes the start of the phrase as the reading before left it, so its cost does not grow. One that
covers all the speech is the result. A reading is dropped the moment that a better one can start.
"""

import logging
from time import process_time

import anyio
from anyio import to_thread
from msgspec import Struct
from msgspec.structs import replace

from yazses.core.evidence import Reading, is_speech, may_be_speech
from yazses.core.faults import Fault
from yazses.core.microphone.terms import Fate
from yazses.core.phrasing import TRAIL, Phrase, frames
from yazses.core.text import join_phrases, typable
from yazses.daemon.clip import Clip
from yazses.daemon.feedback import Feedback
from yazses.daemon.joining import Joining
from yazses.daemon.revision import Revision
from yazses.speech.audio import FRAME
from yazses.speech.recognizer import Interrupt, Interrupted, Recognizer
from yazses.speech.salvage import salvage
from yazses.speech.seam import Seam
from yazses.speech.stream import Transcript

log = logging.getLogger(__name__)


class Pace(Struct, frozen=True):
    draft_every: int
    exact_after_growing: float
    """Kept starts drift, so a draft reads it all afresh when this share of the phrase is new."""


BRISK, SPARING = Pace(frames(1.0), 0.2), Pace(frames(1.25), 0.5)
STRAINED = 0.45
"""Above this many core-seconds for each second of the clip, the pace is sparing."""
REDONE = frames(1.5)
"""Of the audio already read. A word is understood better once what follows it has been heard."""
LONG, SURE = frames(10), -0.3
"""No draft is afresh if the phrase is this long and its log chance this high. Drift turns only
doubtful words, and a long reading holds up the drafts, which leaves more for the release."""
UNSURE = -0.4
"""Under this log chance, as in noise, drift costs so many words that even the release waits."""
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
        self._tasks = anyio.create_task_group()
        self._joining = Joining(recognizer, self._tasks)
        self._revises_all = reviser is not None
        self._feedback = feedback
        self._guessed: Phrase | None = None
        self._guess: Reading | None = None
        self._exact_to = 0
        self._cpu_at_start_s = process_time()

    async def run(self) -> None:
        """Return once the clip has ended and its words are in the transcript."""
        async with self._tasks as tasks:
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
        unread = phrase.end - (self._guessed.end if self._guessed else phrase.start)
        if quiet >= TRAIL and unread:
            await self._read(phrase)
        elif self._clip.fate or TRAIL <= quiet < THINKING:
            return False
        elif self._has_drifted(phrase):
            await self._read(phrase, afresh=True)
        elif unread >= self._pace.draft_every:
            await self._read(phrase)
        else:
            return False
        return True

    @property
    def _pace(self) -> Pace:
        strained = process_time() - self._cpu_at_start_s > STRAINED * self._clip.seconds
        return SPARING if strained else BRISK

    def _inexact(self, phrase: Phrase) -> int:
        return phrase.end - max(phrase.start, self._exact_to)

    def _has_drifted(self, phrase: Phrase) -> bool:
        length, pace = len(phrase.scores), self._pace
        if length >= LONG and self._guess and self._guess.log_chance >= SURE:
            return False
        return self._inexact(phrase) >= max(pace.draft_every, pace.exact_after_growing * length)

    def _guess_will_do(self, phrase: Phrase) -> bool:
        unsure = self._guess and self._guess.log_chance < UNSURE
        drifted = self._inexact(phrase) >= BRISK.draft_every
        return phrase == self._guessed and not (unsure and drifted)

    async def _commit(self, phrase: Phrase) -> None:
        seam = None
        if may_be_speech(phrase.scores):
            if phrase != self._guessed:
                await self._read(phrase)
            if self._clip.fate is not Fate.DROP and not self._guess_will_do(phrase):
                await self._read(phrase, afresh=True)
            if self._clip.fate is Fate.DROP:
                return
            audio, hint = self._stream.audio(phrase), self._transcript.hint(phrase)
            if not (reading := self._guess):
                reading, whole = await to_thread.run_sync(salvage, self._recognizer, audio, hint)
                if not whole:
                    self._feedback.tell(Fault.DECODE_FAILED)
            if words := self._transcript.accept(phrase, reading, await self._joining.across(audio)):
                seam = Seam.after(audio, words, self._transcript.language)
            self._clip.closed_words = self._transcript.text
            if words and self._guess and (self._revises_all or self._exact_to != phrase.end):
                self._revision.add(audio, replace(hint, draft=words, last=True))
        self._guessed = self._guess = None
        self._joining.expect(seam)

    def _is_stale(self, phrase: Phrase) -> bool:
        if self._clip.fate is Fate.DROP or (self._clip.fate and self._guess_will_do(phrase)):
            return True
        if self._stream.closed:
            return self._stream.closed[0] != phrase
        return self._stream.quiet >= TRAIL and self._stream.open != phrase

    async def _read(self, phrase: Phrase, *, afresh: bool = False) -> None:
        interrupt = Interrupt()

        async def interrupt_when_stale() -> None:
            await self._clip.changes.until(lambda: self._is_stale(phrase))
            interrupt.set()

        hint = self._transcript.hint(phrase)
        if self._guess and self._guessed:
            shared = min(len(self._guessed.heard()), len(phrase.heard()))
            settled = 0 if afresh else max(0, shared - REDONE) * FRAME
            hint = replace(hint, draft=self._guess.text, memory=self._guess.memory, settled=settled)
        audio = self._stream.audio(phrase)
        self._joining.prepare(
            audio, paused=bool(self._stream.closed) or self._stream.quiet >= TRAIL
        )
        async with anyio.create_task_group() as watcher:
            watcher.start_soon(interrupt_when_stale)
            try:
                self._guess = await to_thread.run_sync(
                    self._recognizer.read, audio, hint, interrupt
                )
                self._show(phrase, self._guess)
            except Interrupted:
                return
            except Exception:
                log.exception("clip %d: a phrase failed to decode", self._clip.number)
                self._guess = None
            finally:
                watcher.cancel_scope.cancel()
        self._guessed = phrase
        # A reading of the full window takes nothing from memory, and leaves none.
        if not (hint.memory and hint.settled and self._guess and self._guess.memory):
            self._exact_to = phrase.end

    def _show(self, phrase: Phrase, guess: Reading) -> None:
        guessed = typable(guess.text) if is_speech(phrase.scores, guess) else ""
        self._clip.words_so_far = join_phrases(self._transcript.text, guessed)
