"""Transcribe one recording, in small steps, writing each finished piece to its checkpoint."""

import asyncio
import hashlib
import logging
import os
from collections.abc import Callable, Iterator
from itertools import chain
from typing import BinaryIO

import msgspec
from msgspec.structs import replace

from yazses.audio.media import Media
from yazses.audio.phrasing import FRAME_S, Phrase
from yazses.audio.recording import Recording
from yazses.characters import typable
from yazses.config.rules import load_vocabulary
from yazses.config.schema import Stt
from yazses.jobs import outputs
from yazses.jobs.calls import restored
from yazses.jobs.checkpoint import Checkpoint, End, Piece, Turns
from yazses.jobs.sources import open_regular
from yazses.jobs.speakers.diarizer import Diarizer
from yazses.jobs.tasks import Advance, Finished, Progress, Recipe
from yazses.jobs.transcript.words import text_of, timed
from yazses.models import library
from yazses.recognition.engine import Context, Engine, Result
from yazses.recognition.loop import PhraseLoop
from yazses.recognition.transcript import CONTEXT_CHARACTERS, Transcript
from yazses.text.vocabulary import Vocabulary

log = logging.getLogger(__name__)

SETTLES_LANGUAGE_S = 15
"""Each phrase's language is detected until one language has been heard for this long."""
SPEAKERS_SHARE = 0.25
"""Finding the speakers counts for this share of the progress that is reported."""


def steps(task: Advance, load: Callable[[Stt], Engine]) -> Iterator[Progress | Finished]:
    vocabulary = load_vocabulary(log.warning)
    with open_regular(restored(task.path)) as file:
        media = Media(file)
        media.refuse_if_too_long()
        yield Progress(0, media.stated_seconds)
        key = _key(file, task.recipe, vocabulary)
        checkpoint = Checkpoint.inherited(restored(task.job_folder), key)
        if not checkpoint.end:
            for seconds in _Transcription(media, checkpoint, task.recipe, vocabulary, load).run():
                yield Progress(round(seconds, 2), media.stated_seconds)
    document = checkpoint.document()
    if task.output:
        outputs.write(restored(task.output), document, task.writing)
    yield Finished(key, document.damaged)


def _key(file: BinaryIO, recipe: Recipe, vocabulary: Vocabulary) -> str:
    folder = library.ensure(recipe.stt.model)
    weights = folder / library.format_of(folder).weights
    stamps = [
        (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)
        for found in (os.fstat(file.fileno()), weights.stat())
    ]
    unnamed = replace(recipe, stt=replace(recipe.stt, model=""))
    parts = stamps, unnamed, vocabulary.terms, vocabulary.replacements
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:32]


class _Transcription:
    def __init__(
        self,
        media: Media,
        checkpoint: Checkpoint,
        recipe: Recipe,
        vocabulary: Vocabulary,
        load: Callable[[Stt], Engine],
    ) -> None:
        self._media, self._checkpoint, self._recipe = media, checkpoint, recipe
        self._vocabulary = vocabulary
        self._engine = load(recipe.stt)

    def run(self) -> Iterator[float]:
        """Yields how far it has come, scaled to the recording's seconds."""
        share = SPEAKERS_SHARE if self._recipe.diarize else 0
        if self._recipe.diarize and self._checkpoint.turns is None:
            yield from (share * seconds for seconds in self._find_speakers())
        before = share * self._media.stated_seconds
        yield from (before + (1 - share) * seconds for seconds in self._find_words())
        asked = self._recipe.stt.language
        language = self._checkpoint.main_language()[0] or (asked if asked != "auto" else "")
        seconds = round(self._media.seconds_read, 2)
        self._checkpoint.append(
            End(language or self._recipe.expected or "auto", seconds, self._media.damaged)
        )

    def _find_speakers(self) -> Iterator[float]:
        diarizer = Diarizer(self._recipe.speakers)
        for block in self._media.blocks():
            diarizer.add(block)
            yield self._media.seconds_read
        self._checkpoint.append(Turns(diarizer.finish()))

    def _find_words(self) -> Iterator[float]:
        """A resumed job cuts phrases from the start again, which is cheap, so that they match."""
        recording = Recording()
        transcript = _FileTranscript(self._checkpoint, self._recipe, self._vocabulary)
        done = max((piece.end for piece in self._checkpoint.pieces), default=0)

        async def decode() -> None:
            """Seams are not decoded, as that would add about a third to the work."""
            await PhraseLoop(recording, transcript, self._engine, hear_seams=False).run()

        with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
            for block in chain(self._media.blocks(), [None]):
                recording.end() if block is None else recording.add(block)
                while recording.closed and recording.closed[0].end <= done:
                    recording.closed.popleft()
                runner.run(decode())
                yield max(done, recording.start) * FRAME_S


class _FileTranscript(Transcript):
    """Each phrase goes to the checkpoint, and the next one's context comes from there alone."""

    def __init__(self, checkpoint: Checkpoint, recipe: Recipe, vocabulary: Vocabulary) -> None:
        self._checkpoint, self._recipe, self._vocabulary = checkpoint, recipe, vocabulary
        super().__init__(self._next_context())

    def accept(self, phrase: Phrase, result: Result, across_seam: str) -> str:
        text = self._vocabulary.corrected(typable(result.text).strip() if result.is_speech else "")
        words = timed(text, result.pieces, phrase)
        self._checkpoint.append(Piece(phrase.end, result.language, words))
        self.context = self._next_context()
        return ""  # A phrase that is in the checkpoint is never revised.

    def _next_context(self) -> Context:
        asked, (so_far, seconds) = self._recipe.stt.language, self._checkpoint.main_language()
        previous = "".join(text_of(piece.words) for piece in self._checkpoint.pieces[-1:])
        return Context(
            language=so_far if asked == "auto" and seconds >= SETTLES_LANGUAGE_S else asked,
            expected_language=so_far or self._recipe.expected,
            previous_text=previous[-CONTEXT_CHARACTERS:],
            suggest_terms=self._vocabulary.suggest,
            timed=True,
        )
