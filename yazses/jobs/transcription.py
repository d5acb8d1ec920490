"""Transcribe one recording in small steps: find its feeds, then each one's speakers and words."""

import hashlib
import logging
import os
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from yazses.audio.media import Media
from yazses.config.rules import load_vocabulary
from yazses.config.schema import Stt
from yazses.faults import Fault, YazsesError
from yazses.jobs import feeds, outputs
from yazses.jobs.calls import restored
from yazses.jobs.checkpoint import Checkpoint, End, Turns
from yazses.jobs.decoding import FeedTranscript, decode
from yazses.jobs.feeds import Feed
from yazses.jobs.sources import open_regular
from yazses.jobs.speakers import embedding
from yazses.jobs.speakers.diarizer import Diarizer
from yazses.jobs.tasks import Advance, Finished, Progress, Recipe
from yazses.models import library
from yazses.recognition.files.polyglot import Polyglot
from yazses.text.vocabulary import Vocabulary

log = logging.getLogger(__name__)

T = TypeVar("T")

SPEAKERS_SHARE = 0.3
"""Finding the speakers counts for this share of the progress that is reported."""


def steps(task: Advance, load: Callable[[Stt], Polyglot]) -> Iterator[Progress | Finished]:
    vocabulary, recipe = load_vocabulary(log.warning), task.recipe
    with open_regular(restored(task.path)) as file:
        media = Media(file, recipe.track - 1 if isinstance(recipe.track, int) else 0)
        media.refuse_if_too_long()
        yield (waiting := Progress(0, media.stated_seconds))
        # A job from before tracks could be chosen compared voices by timbre, and goes on so.
        voice_model = embedding.model_file() if recipe.diarize and recipe.track else None
        key = _key(file, recipe, vocabulary, voice_model)
        checkpoint = Checkpoint.inherited(restored(task.job_folder), key)
        if not checkpoint.end:
            found = yield from _reporting(feeds.find(file, recipe), waiting)
            work = _Transcription(checkpoint, recipe, vocabulary, load(recipe.stt), voice_model)
            total = max(feed.media.stated_seconds for feed in found)
            yield from (Progress(round(seconds, 2), total) for seconds in work.run(found))
    document = checkpoint.document()
    if task.output:
        outputs.write(restored(task.output), document, task.writing)
    yield Finished(key, document.damaged, document.warnings)


def _reporting(work: Generator[None, None, T], report: Progress) -> Generator[Progress, None, T]:
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result
        yield report


def _key(file: BinaryIO, recipe: Recipe, vocabulary: Vocabulary, voice_model: Path | None) -> str:
    folder = library.ensure(recipe.stt.model)
    weights = folder / library.format_of(folder).weights
    stamps = [
        (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)
        for found in (os.fstat(file.fileno()), *(it.stat() for it in (weights, voice_model) if it))
    ]
    unnamed = replace(recipe, stt=replace(recipe.stt, model=""))
    parts = stamps, unnamed, vocabulary.terms, vocabulary.replacements
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:32]


class _Transcription(Struct):
    checkpoint: Checkpoint
    recipe: Recipe
    vocabulary: Vocabulary
    engine: Polyglot
    voice_model: Path | None

    def run(self, found: list[Feed]) -> Iterator[float]:
        """Yield how far the work has come, scaled to the recording's seconds."""
        total = max(feed.media.stated_seconds for feed in found)
        count = self.recipe.speakers if len(found) == 1 else None
        for number, feed in enumerate(found):
            for seconds in self._transcribe(number, feed, count):
                yield (number * total + seconds) / len(found)
        self.checkpoint.append(self._end([feed.media for feed in found]))

    def _transcribe(self, number: int, feed: Feed, count: int | None) -> Iterator[float]:
        share = SPEAKERS_SHARE if self.recipe.diarize else 0
        if self.recipe.diarize and number not in self.checkpoint.turns:
            diarizer = Diarizer(count, self.voice_model)
            for block in feed.blocks():
                diarizer.add(block)
                yield share * feed.media.seconds_read
            self.checkpoint.append(Turns(diarizer.finish(), number))
        transcript = FeedTranscript(self.checkpoint, number, self.recipe, self.vocabulary)
        for seconds in decode(feed.blocks(), transcript, self.engine):
            yield share * feed.media.stated_seconds + (1 - share) * seconds

    def _end(self, tracks: list[Media]) -> End:
        recipe, asked = self.recipe, self.recipe.stt.language
        seconds = round(max(track.seconds_read for track in tracks), 2)
        if (damaged := any(track.damaged for track in tracks)) and not seconds:
            raise YazsesError(Fault.NOT_MEDIA)
        lacking = {
            Fault.NO_SPEAKER_MODEL: recipe.diarize and not self.voice_model,
            Fault.NO_LANGUAGE_MODEL: asked == "auto" and not self.engine.identifier,
        }
        language = self.checkpoint.main_language() or (asked if asked != "auto" else "")
        faults = [fault.code for fault, applies in lacking.items() if applies]
        unreadable = sorted({span for track in tracks for span in track.damage.spans})
        language = language or recipe.expected or "auto"
        return End(language, seconds, damaged, recipe.speakers, faults, unreadable)
