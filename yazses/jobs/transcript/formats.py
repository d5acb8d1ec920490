"""Write a transcript out. In no format can a heard word become markup, a cue or a speaker."""

import html
from collections.abc import Sequence
from itertools import groupby, pairwise

import msgspec
from msgspec import Struct

from yazses.characters import separator
from yazses.faults import Fault
from yazses.jobs.transcript.segments import cues, lines, segments
from yazses.jobs.transcript.words import Span, Word, text_of
from yazses.results import Format, Segment

_INERT_IN_SRT = str.maketrans("<>{}[]\\", "‹›()()⧵")
"""SRT has no escapes, and players read tags, override codes and, in brackets, our labels."""
MOST_TIMES_TOLD = 10
AFTER_DAMAGE = "Transcribe a whole copy if you have one, or check the transcript there."


class Document(Struct, frozen=True):
    language: str
    duration: float
    words: list[Word]
    damaged: bool = False
    unheard: list[Span] = []
    """Speech was detected at these times, but no words were found in it."""
    faults: list[Fault] = []
    unreadable: list[Span] = []
    """The file is damaged at these times. A span of no length is a loss of unknown length."""

    @property
    def warnings(self) -> list[str]:
        """These are for the user, and hold no heard word."""
        warnings = [fault.value for fault in self.faults]
        if self.damaged:
            where = f"at {_times(self.unreadable)}" if self.unreadable else "in places"
            warnings.append(f"The sound could not be read {where}. {AFTER_DAMAGE}")
        if self.unheard:
            warnings.append(f"No words were found for the speech at {_times(self.unheard)}.")
        elif not self.words:
            warnings.append("No speech was found.")
        return warnings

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
        unheard, unreadable = (
            [{"start": start, "end": end} for start, end in spans]
            for spans in (self.unheard, self.unreadable)
        )
        gaps = {"unheard": unheard, "unreadable": unreadable, "warnings": self.warnings}
        words = {"text": text_of(self.words), "segments": parts}
        encoded = msgspec.json.encode({**fields, **gaps, **words})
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


def _times(spans: Sequence[Span]) -> str:
    told, rest = spans[:MOST_TIMES_TOLD], len(spans) - MOST_TIMES_TOLD
    times = (" to ".join(dict.fromkeys(_clock(at, ".")[:-2] for at in span)) for span in told)
    more = f", and {rest} more times that the JSON format lists" if rest > 0 else ""
    return ", ".join(times) + more


def _clock(seconds: float, point: str) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{milliseconds:03}"
