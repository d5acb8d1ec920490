"""Transcribe one recording, in small steps, writing each finished piece to its notes."""

import hashlib
import logging
import os
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec.structs import replace

from yazses.config.rules import load_vocabulary
from yazses.config.schema import Stt
from yazses.core.evidence import may_be_speech
from yazses.core.phrasing import FRAME_S, Phrase
from yazses.core.transcript.words import text_of, timed
from yazses.core.vocabulary import Vocabulary
from yazses.jobs import outputs
from yazses.jobs.calls import restored
from yazses.jobs.notes import End, Notes, Piece, Turns
from yazses.jobs.sources import open_regular
from yazses.jobs.tasks import Advance, Finished, Progress, Recipe
from yazses.speech import models
from yazses.speech.audio import Audio
from yazses.speech.media import Media
from yazses.speech.recognizer import Interrupt, Recognizer
from yazses.speech.speakers.diarizer import Diarizer
from yazses.speech.stream import PhraseStream, Transcript

log = logging.getLogger(__name__)

SETTLES_LANGUAGE_S = 15
"""Each phrase's language is detected until one language has been heard for this long."""
SPEAKERS_SHARE = 0.25
"""Of the work, for the progress that is reported."""


def steps(task: Advance, load: Callable[[Stt], Recognizer]) -> Iterator[Progress | Finished]:
    vocabulary = load_vocabulary(log.warning)
    with open_regular(restored(task.path)) as file:
        media = Media(file)
        media.refuse_if_too_long()
        yield Progress(0, media.stated_seconds)
        key = _key(file, task.recipe, vocabulary)
        notes = Notes.inherited(restored(task.job_folder), key)
        if not notes.end:
            for seconds in _Transcription(media, notes, task.recipe, vocabulary, load).run():
                yield Progress(round(seconds, 2), media.stated_seconds)
    document = notes.document()
    if task.output:
        outputs.write(restored(task.output), document, task.writing)
    yield Finished(key, document.damaged)


def _key(file: BinaryIO, recipe: Recipe, vocabulary: Vocabulary) -> str:
    weights: Path = models.ensure(recipe.stt.model) / "model.bin"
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
        notes: Notes,
        recipe: Recipe,
        vocabulary: Vocabulary,
        load: Callable[[Stt], Recognizer],
    ) -> None:
        self._media, self._notes, self._recipe = media, notes, recipe
        self._vocabulary = vocabulary
        self._recognizer = load(recipe.stt)

    def run(self) -> Iterator[float]:
        """Yields how far it has come, scaled to the recording's seconds."""
        share = SPEAKERS_SHARE if self._recipe.diarize else 0
        if self._recipe.diarize and self._notes.turns is None:
            yield from (share * seconds for seconds in self._find_speakers())
        before = share * self._media.stated_seconds
        yield from (before + (1 - share) * seconds for seconds in self._find_words())
        asked = self._recipe.stt.language
        language = self._notes.main_language()[0] or (asked if asked != "auto" else "")
        seconds = round(self._media.seconds_read, 2)
        self._notes.append(
            End(language or self._recipe.expected or "auto", seconds, self._media.damaged)
        )

    def _find_speakers(self) -> Iterator[float]:
        diarizer = Diarizer(self._recipe.speakers)
        for block in self._media.blocks():
            diarizer.add(block)
            yield self._media.seconds_read
        self._notes.append(Turns(diarizer.finish()))

    def _find_words(self) -> Iterator[float]:
        """Phrases are always cut from the start, which is cheap, so that they come out the same."""
        stream = PhraseStream()
        done = max((piece.end for piece in self._notes.pieces), default=0)
        for block in chain(self._media.blocks(), [None]):
            stream.cut() if block is None else stream.add(block)
            while stream.closed:
                phrase = stream.closed.popleft()
                if phrase.end > done and may_be_speech(phrase.scores):
                    self._notes.append(self._read(phrase, stream.audio(phrase)))
            yield max(done, stream.start) * FRAME_S

    def _read(self, phrase: Phrase, audio: Audio) -> Piece:
        language: str = self._recipe.stt.language
        so_far, seconds = self._notes.main_language()
        if language == "auto" and seconds >= SETTLES_LANGUAGE_S:
            language = so_far
        transcript = Transcript(language, self._vocabulary)
        transcript.before = "".join(text_of(piece.words) for piece in self._notes.pieces[-1:])
        expected = so_far or self._recipe.expected
        hint = replace(transcript.hint(phrase), expected=expected, timed=True, last=True)
        reading = self._recognizer.read(audio, hint, Interrupt())
        text = self._vocabulary.corrected(transcript.accept(phrase, reading))
        return Piece(phrase.end, reading.language, timed(text, reading.pieces, phrase))
