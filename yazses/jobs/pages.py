"""Cut a job's transcripts into pages that no MCP host truncates."""

from collections.abc import Iterator
from itertools import groupby

import msgspec
from msgspec import UNSET, Struct
from msgspec.structs import replace

from yazses.faults import Fault, YazsesError
from yazses.jobs.job import Job
from yazses.jobs.transcript.formats import quoted, written
from yazses.results import FileResult, Segment

DAMAGED = "The file is damaged or cut short, so words may be missing."


class Page(Struct, frozen=True):
    text: str
    segments: list[Segment]
    files: list[FileResult]
    pages: int


class _Part(Struct, frozen=True):
    file: FileResult
    index: int
    place: int = 0
    segment: Segment | None = None


def page(job: Job, number: int, most_bytes: int) -> Page:
    """Return one page of the result. This reads the disk, so call it on a thread."""
    chosen, at, used, index = [], 1, 0, None
    for part in _parts(job):
        size, heading = _size(job, part), 2 * len(msgspec.json.encode(part.file))
        if used and used + size + heading * (part.index != index) > most_bytes:
            at, used, index = at + 1, 0, None
        used, index = used + size + heading * (part.index != index), part.index
        if at == number:
            chosen.append(part)
    if number > at:
        raise YazsesError(Fault.NO_SUCH_PAGE)
    return _page(job, chosen, at)


def is_structured(job: Job) -> bool:
    return job.plan.writing.format == "json" or job.plan.recipe.diarize


def _parts(job: Job) -> Iterator[_Part]:
    writing = job.plan.writing
    for index, outcome in sorted(job.outcomes.items()):
        name = job.name_of(index)
        if not outcome.key:
            why = Fault.named(outcome.fault).value if outcome.fault else UNSET
            yield _Part(FileResult(name, "failed" if outcome.fault else "skipped", why), index)
            continue
        document = job.document(index)
        warning = DAMAGED if document.damaged else UNSET
        file = FileResult(name, "transcribed", warning, document.language, document.duration)
        segments = document.parts(writing.format, with_words=writing.word_times)
        for place, segment in enumerate(segments or [None]):
            yield _Part(file, index, place, segment)


def _size(job: Job, part: _Part) -> int:
    if not part.segment:
        return 0
    text = quoted(written([part.segment], job.plan.writing.format, part.place))
    structure = msgspec.json.encode(part.segment) if is_structured(job) else b""
    return len(text.encode() + structure)


def _page(job: Job, parts: list[_Part], pages: int) -> Page:
    lines, files = [], []
    for _, group in groupby(parts, lambda part: part.index):
        first, *rest = group
        segments = [part.segment for part in (first, *rest) if part.segment]
        text = written(segments, job.plan.writing.format, first.place)
        if not job.plan.is_batch:
            return Page(text, segments, [first.file], pages)
        if first.file.status == "transcribed":
            lines.append(f"File {quoted(first.file.name)}: {quoted(text)}")
        shown = segments if is_structured(job) else UNSET
        files.append(replace(first.file, segments=shown))
    return Page("\n".join(lines), [], files, pages)
