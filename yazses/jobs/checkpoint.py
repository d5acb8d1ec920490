"""What has been decoded of one recording so far. A transcription can resume from this alone."""

import contextlib
import shutil
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from yazses.characters import as_finished
from yazses.faults import Fault, YazsesError
from yazses.jobs.journal import Journal
from yazses.jobs.transcript.formats import Document
from yazses.jobs.transcript.merging import merged
from yazses.jobs.transcript.words import Span, Turn, Word, attributed, joined


class Piece(Struct, tag=True):
    end: int
    """The frame where its phrase ended."""
    language: str
    words: list[Word]
    feed: int = 0
    unheard: list[Span] = []


class Turns(Struct, tag=True):
    turns: list[Turn]
    feed: int = 0


class End(Struct, tag=True):
    language: str
    seconds: float
    damaged: bool
    most_speakers: int | None = None
    faults: list[str] = []
    """These are the codes of what made the transcript worse than it could be."""
    unreadable: list[Span] = []


class Checkpoint(Journal[Piece | Turns | End]):
    def __init__(self, job_folder: Path, key: str) -> None:
        """`key` identifies the recording together with every setting that affects its words."""
        super().__init__(job_folder / f"{key}.jsonl", Piece | Turns | End)

    @classmethod
    def inherited(cls, job_folder: Path, key: str) -> "Checkpoint":
        """Start from the longest checkpoint that any job has for the same key."""
        own = job_folder / f"{key}.jsonl"
        with contextlib.suppress(FileNotFoundError):  # Another job may be removed meanwhile.
            others = job_folder.parent.glob(f"*/{own.name}")
            if (best := max(others, key=lambda path: path.stat().st_size, default=own)) != own:
                own.touch(0o600)
                shutil.copyfile(best, own)
        return cls(job_folder, key)

    @property
    def pieces(self) -> list[Piece]:
        return [entry for entry in self.entries if isinstance(entry, Piece)]

    @property
    def turns(self) -> dict[int, list[Turn]]:
        return {entry.feed: entry.turns for entry in self.entries if isinstance(entry, Turns)}

    @property
    def end(self) -> End | None:
        return self.entries[-1] if self.entries and isinstance(self.entries[-1], End) else None

    def main_language(self) -> str:
        """The language spoken most. It is empty before the first word."""
        seconds = Counter({"": 0})
        for piece in self.pieces:
            if piece.words:
                seconds[piece.language] += 1 + int(piece.words[-1].end - piece.words[0].start)
        return seconds.most_common(1)[0][0]

    def document(self) -> Document:
        if not (end := self.end):
            raise YazsesError(Fault.NO_SUCH_JOB)
        pieces, turns, feeds = self.pieces, self.turns, []
        for feed in sorted({piece.feed for piece in pieces}):
            words = joined(_phrases([it for it in pieces if it.feed == feed and it.words]))
            feeds.append(attributed(words, turns[feed]) if feed in turns else words)
        words = merged(feeds, end.most_speakers)
        unheard = sorted(span for piece in pieces for span in piece.unheard)
        faults = [Fault.named(code) for code in end.faults]
        return Document(
            end.language, end.seconds, words, end.damaged, unheard, faults, end.unreadable
        )


def _phrases(pieces: list[Piece]) -> Iterator[list[Word]]:
    """Yield the words of each. A change of language ends a sentence."""
    for piece, following in zip_longest(pieces, pieces[1:]):
        *words, last = piece.words
        changes = following and following.language != piece.language
        yield [*words, replace(last, text=as_finished(last.text)) if changes else last]
