"""Run tasks inside the worker, which keeps the loaded model and the unfinished recordings."""

import gc
from collections.abc import Iterator
from pathlib import Path
from weakref import WeakValueDictionary

import msgspec
from msgspec.structs import replace

from yazses.audio.media import Media
from yazses.config.schema import Stt
from yazses.faults import Fault, YazsesError
from yazses.jobs import transcription
from yazses.jobs.calls import restored
from yazses.jobs.outputs import explained
from yazses.jobs.sources import open_regular
from yazses.jobs.tasks import Advance, Failed, Finished, Load, Probe, Probed, Progress, Report, Task
from yazses.models import library
from yazses.models.catalogue import STARTER
from yazses.recognition.engine import Engine
from yazses.recognition.files.polyglot import Polyglot
from yazses.recognition.loading import load_engine
from yazses.results import MediaFacts

MOST_OPEN = 3
"""A recording that is closed to make room goes on later from its checkpoint."""

_tasks: msgspec.json.Decoder[Task] = msgspec.json.Decoder(Task)


class Runner:
    def __init__(self) -> None:
        self._open: dict[Advance, Iterator[Progress | Finished]] = {}
        self._in_use: WeakValueDictionary[tuple[Path, str], Polyglot] = WeakValueDictionary()
        self._warm: Polyglot | None = None

    def answer(self, line: bytes) -> bytes:
        try:
            report = self._do(_tasks.decode(line))
        except Exception as raised:
            error = explained(raised)
            report = Failed(error.code, error.detail.encode(errors="replace").decode())
        return msgspec.json.encode(report) + b"\n"

    def _do(self, task: Task) -> Report:
        match task:
            case Probe(path):
                return Probed(_facts(restored(path)))
            case Load(stt):
                self._engine(stt)
                return Finished()
        steps = self._open.pop(task, None) or transcription.steps(task, self._engine)
        if isinstance(report := next(steps), Progress):
            self._open = dict([*self._open.items(), (task, steps)][-MOST_OPEN:])
        else:
            gc.collect()  # FFmpeg's resamplers keep their threads until then.
        return report

    def _engine(self, stt: Stt) -> Polyglot:
        key = library.ensure(stt.model).resolve(), stt.device
        stt = replace(stt, language="auto")
        self._warm = self._in_use.get(key) or Polyglot(
            load_engine(stt, live=False), lambda: _helper(stt)
        )
        self._in_use[key] = self._warm
        return self._warm


def _helper(stt: Stt) -> Engine | None:
    try:
        return load_engine(replace(stt, model=STARTER), live=False)
    except YazsesError as error:
        if error.fault is not Fault.DOWNLOAD_FAILED:
            raise
        return None


def _facts(path: Path) -> MediaFacts:
    """Tags are not read, because a title could carry instructions for an agent."""
    with open_regular(path) as file:
        media = Media(file)
    return MediaFacts(
        duration=round(media.stated_seconds, 2),
        bytes=path.stat().st_size,
        container=media.container,
        codec=media.codec,
        sample_rate=media.sample_rate,
        channels=media.channels,
        has_video=media.has_video,
        tracks=media.tracks,
    )
