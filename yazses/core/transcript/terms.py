"""The parts of a transcript that others see."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

Format = Literal["text", "json", "srt", "vtt"]
SUFFIXES: dict[Format, str] = {"text": ".txt", "json": ".json", "srt": ".srt", "vtt": ".vtt"}

MOST_SPEAKERS = 20
Speakers = Annotated[int, Meta(ge=1, le=MOST_SPEAKERS)]


class TimedWord(Struct, frozen=True):
    start: float
    end: float
    text: str


class Segment(Struct, frozen=True):
    start: float
    end: float
    text: str
    speaker: str | None = None
    words: list[TimedWord] | UnsetType = UNSET
