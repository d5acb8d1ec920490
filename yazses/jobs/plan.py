"""Settle, before any work, which files a job reads and which it writes."""

import contextlib
import os
import time
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import count, islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from yazses.config.schema import Stt
from yazses.faults import Fault, YazsesError
from yazses.jobs import outputs
from yazses.jobs.calls import Transcribe, portable, restored
from yazses.jobs.choice import model_for_files
from yazses.jobs.sources import is_media, open_regular, recordings_in
from yazses.jobs.tasks import Recipe, Writing
from yazses.results import SUFFIXES

MOST_FILES = 10_000


class Item(Struct, frozen=True, omit_defaults=True):
    path: str
    bytes: int
    output: str = ""
    skip: bool = False
    """The file is skipped if its transcript already exists."""


class Plan(Struct, frozen=True, tag=True):
    created: float
    paths: list[str]
    recipe: Recipe
    writing: Writing
    items: list[Item]
    is_batch: bool
    private: bool = False
    """No agent gets a private job's words, even if the settings change later."""


def plan(call: Transcribe, stt: Stt, *, private: bool = False) -> Plan:
    """This reads the disk, so call it on a thread."""
    paths = [restored(path) for path in call.paths]
    is_batch = len(paths) > 1 or os.path.isdir(paths[0])  # noqa: PTH112 (It never raises.)
    found = dict(islice(_found(paths, call.recursive), MOST_FILES + 1))
    if not is_batch:
        open_regular(paths[0]).close()
    elif not found or len(found) > MOST_FILES:
        raise YazsesError(Fault.TOO_MANY_FILES if found else Fault.NO_MEDIA_FILES)

    items = []
    for path, output in zip(found, _outputs(call, found, is_batch), strict=True):
        skip = bool(output and is_batch and not call.replace and os.path.lexists(output))
        if output and not skip:
            if output.resolve() == path.resolve():
                raise YazsesError(Fault.CANNOT_WRITE)
            outputs.check(output, replace=call.replace)
        items.append(Item(portable(path), _size(path), portable(output) if output else "", skip))

    chosen = replace(stt, model=call.model or stt.model, language=call.language or "auto")
    chosen = replace(chosen, model=model_for_files(chosen))  # The job keeps it, whatever arrives.
    expected = "" if call.language else call.expected or stt.language
    diarize = call.diarize or bool(call.speakers)
    recipe = Recipe(chosen, expected, diarize, call.speakers, call.track)
    writing = Writing(call.format, call.word_times, call.replace)
    return Plan(time.time(), call.paths, recipe, writing, items, is_batch, private)


def _found(paths: list[Path], recursive: bool) -> Iterator[tuple[Path, Path]]:
    """Each recording, with the folder under the output folder where its transcript belongs."""
    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112
            yield path, Path()
            continue
        for each in recordings_in(path, recursive=recursive):
            yield each, each.relative_to(path).parent


def _outputs(call: Transcribe, found: dict[Path, Path], is_batch: bool) -> list[Path | None]:
    given = restored(call.output) if call.output else None
    if not given and not call.to_files:
        return [None] * len(found)
    if given and not (is_batch or given.is_dir() or call.output.endswith("/")):
        return [given]

    @cache
    def stems(folder: Path) -> Counter[str]:
        with contextlib.suppress(OSError):
            return Counter(each.stem for each in folder.iterdir() if is_media(each))
        return Counter()

    taken: dict[Path, None] = {}
    for path, under in found.items():
        # `talk.wav` and `talk.mp4` must not share `talk.txt`, in one job or in two.
        name = path.name if stems(path.parent)[path.stem] > is_media(path) else path.stem
        folder = given / under if given else path.parent
        names = (f"{name}{f' ({n})' if n > 1 else ''}{SUFFIXES[call.format]}" for n in count(1))
        taken[next(folder / each for each in names if folder / each not in taken)] = None
    return list(taken)


def _size(path: Path) -> int:
    with contextlib.suppress(OSError):
        return path.stat().st_size
    return 0
