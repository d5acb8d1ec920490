"""Write a transcript out. In no format can a heard word become markup, a cue or a speaker."""

import html
from collections.abc import Sequence
from itertools import groupby, pairwise

import msgspec
from msgspec import Struct

from yazses.characters import separator
from yazses.jobs.transcript.segments import cues, lines, segments
from yazses.jobs.transcript.words import Word, text_of
from yazses.results import Format, Segment

_INERT_IN_SRT = str.maketrans("<>{}[]\\", "‹›()()⧵")
"""SRT has no escapes, and players read tags, override codes and, in brackets, our labels."""


class Document(Struct, frozen=True):
    language: str
    duration: float
    words: list[Word]
    damaged: bool = False

    def parts(self, form: Format, *, with_words: bool = False) -> list[Segment]:
        if form in ("srt", "vtt"):
            return cues(self.words, self.duration, labelled=form == "srt")
        return segments(self.words, with_words=with_words)

    def written(self, form: Format, *, with_words: bool = False) -> str:
        """The whole file."""
        parts = self.parts(form, with_words=with_words)
        if form != "json":
            text = written(parts, form)
            return text and f"{text}\n"
        fields = {"language": self.language, "duration": self.duration, "damaged": self.damaged}
        encoded = msgspec.json.encode(fields | {"text": text_of(self.words), "segments": parts})
        return f"{msgspec.json.format(encoded, indent=2).decode()}\n"


def written(parts: Sequence[Segment], form: Format, first: int = 0) -> str:
    """Write some of a transcript's parts, starting at number `first`. JSON gets plain text."""
    if form == "srt":
        return "\n".join(_srt(number, cue) for number, cue in enumerate(parts, first + 1))
    if form == "vtt":
        return "\n".join([*([] if first else ["WEBVTT\n"]), *map(_vtt, parts)])
    turns = ((who, _prose(list(turn))) for who, turn in groupby(parts, lambda part: part.speaker))
    return "\n".join(f"{who}: {quoted(text)}" if who else text for who, text in turns)


def quoted(text: str) -> str:
    """Quote `text` as a JSON string, so that it cannot close the quotation or start a line."""
    return msgspec.json.encode(text).decode()


def _prose(parts: Sequence[Segment]) -> str:
    texts = ["", *(part.text for part in parts)]
    return "".join(separator(before, after) + after for before, after in pairwise(texts))


def _srt(number: int, cue: Segment) -> str:
    label = f"[{cue.speaker}] " if cue.speaker else ""
    text = "\n".join(lines(label + cue.text.translate(_INERT_IN_SRT)))
    return f"{number}\n{_clock(cue.start, ',')} --> {_clock(cue.end, ',')}\n{text}\n"


def _vtt(cue: Segment) -> str:
    voice = f"<v {cue.speaker}>" if cue.speaker else ""
    text = html.escape("\n".join(lines(cue.text)), quote=False)
    return f"{_clock(cue.start, '.')} --> {_clock(cue.end, '.')}\n{voice}{text}\n"


def _clock(seconds: float, point: str) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{milliseconds:03}"
