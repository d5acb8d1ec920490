"""Cut a job's transcripts into pages that no MCP host truncates."""

import zlib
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
    pages: int = 0


class _Part(Struct, frozen=True):
    file: FileResult
    index: int
    place: int = 0
    segment: Segment | None = None


def page(job: Job, number: int, most_bytes: int) -> Page:
    """Return one page of the result. The first call reads the disk, so make it on a thread."""
    kept = job.pages  # The job replaces this if it is resumed meanwhile.
    if most_bytes not in kept:
        made = (msgspec.json.encode(_page(job, parts)) for parts in _cut(job, most_bytes))
        kept[most_bytes] = [zlib.compress(each) for each in made]
    if number > len(packed := kept[most_bytes]):
        raise YazsesError(Fault.NO_SUCH_PAGE)
    found = msgspec.json.decode(zlib.decompress(packed[number - 1]), type=Page)
    return replace(found, pages=len(packed))


def warning(damaged: bool, warnings: list[str]) -> str:
    return " ".join([DAMAGED] * damaged + warnings)


def _cut(job: Job, most_bytes: int) -> Iterator[list[_Part]]:
    chosen: list[_Part] = []
    used = 0
    for part in _parts(job):
        size, heading = _size(job, part), 2 * len(msgspec.json.encode(part.file))
        is_next_file = not chosen or part.index != chosen[-1].index
        if chosen and used + size + heading * is_next_file > most_bytes:
            yield chosen
            chosen, used, is_next_file = [], 0, True
        chosen.append(part)
        used += size + heading * is_next_file
    yield chosen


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
        message = warning(document.damaged, document.warnings) or UNSET
        file = FileResult(name, "transcribed", message, document.language, document.duration)
        segments = document.parts(writing.format, with_words=writing.word_times)
        for place, segment in enumerate(segments or [None]):
            yield _Part(file, index, place, segment)


def _size(job: Job, part: _Part) -> int:
    if not part.segment:
        return 0
    text = quoted(written([part.segment], job.plan.writing.format, part.place))
    structure = msgspec.json.encode(part.segment) if is_structured(job) else b""
    return len(text.encode() + structure)


def _page(job: Job, parts: list[_Part]) -> Page:
    lines, files = [], []
    for _, group in groupby(parts, lambda part: part.index):
        first, *rest = group
        segments = [part.segment for part in (first, *rest) if part.segment]
        text = written(segments, job.plan.writing.format, first.place)
        if not job.plan.is_batch:
            return Page(text, segments, [first.file])
        if first.file.status == "transcribed":
            lines.append(f"File {quoted(first.file.name)}: {quoted(text)}")
        shown = segments if is_structured(job) else UNSET
        files.append(replace(first.file, segments=shown))
    return Page("\n".join(lines), [], files)
