"""What the worker is asked, and what it answers: one line each way, for every step."""

from msgspec import UNSET, Struct, UnsetType

from yazses.config.schema import Stt
from yazses.results import Format, MediaFacts, Track


class Recipe(Struct, frozen=True):
    """Everything that decides a recording's words, apart from the vocabulary."""

    stt: Stt
    expected: str = ""
    diarize: bool = False
    speakers: int | None = None
    track: Track | UnsetType = UNSET
    """A job from before tracks could be chosen has none, and goes on with the first one's mix."""


class Writing(Struct, frozen=True):
    format: Format = "text"
    word_times: bool = False
    replace: bool = False


class Advance(Struct, frozen=True, tag=True):
    """Do the next second or so of work on a recording. Repeated until it has `Finished`."""

    path: str
    job_folder: str
    recipe: Recipe
    output: str
    writing: Writing


class Probe(Struct, frozen=True, tag=True):
    path: str


class Load(Struct, frozen=True, tag=True):
    stt: Stt


Task = Advance | Probe | Load


class Progress(Struct, frozen=True, tag=True):
    seconds: float = 0
    total_seconds: float = 0


class Finished(Struct, frozen=True, tag=True):
    key: str = ""
    """Names the recording's checkpoint."""
    damaged: bool = False
    warnings: list[str] = []


class Probed(Struct, frozen=True, tag=True):
    facts: MediaFacts


class Failed(Struct, frozen=True, tag=True):
    fault: str
    detail: str


Report = Progress | Finished | Probed | Failed
