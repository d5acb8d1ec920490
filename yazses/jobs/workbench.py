"""Inside the worker: the warm model, and the recordings that are part done."""

import gc
from collections.abc import Iterator
from pathlib import Path
from weakref import WeakValueDictionary

import msgspec
from msgspec.structs import replace

from yazses.config.schema import Stt
from yazses.jobs import transcription
from yazses.jobs.calls import restored
from yazses.jobs.outputs import explained
from yazses.jobs.sources import open_regular
from yazses.jobs.tasks import Advance, Failed, Finished, Load, Probe, Probed, Progress, Report, Task
from yazses.results import MediaFacts
from yazses.speech import models
from yazses.speech.loading import load_recognizer
from yazses.speech.media import Media
from yazses.speech.recognizer import Recognizer

MOST_OPEN = 3
"""A recording that is closed to make room goes on later from its notes."""

_tasks: msgspec.json.Decoder[Task] = msgspec.json.Decoder(Task)


class Workbench:
    def __init__(self) -> None:
        self._open: dict[Advance, Iterator[Progress | Finished]] = {}
        self._in_use: WeakValueDictionary[tuple[Path, str], Recognizer] = WeakValueDictionary()
        self._warm: Recognizer | None = None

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
                self._recognizer(stt)
                return Finished()
        steps = self._open.pop(task, None) or transcription.steps(task, self._recognizer)
        if isinstance(report := next(steps), Progress):
            self._open = dict([*self._open.items(), (task, steps)][-MOST_OPEN:])
        else:
            gc.collect()  # FFmpeg's resamplers keep their threads until then.
        return report

    def _recognizer(self, stt: Stt) -> Recognizer:
        key = models.ensure(stt.model).resolve(), stt.device
        any_language = replace(stt, language="auto")
        self._warm = self._in_use.get(key) or load_recognizer(any_language, spare_cores=0)
        self._in_use[key] = self._warm
        return self._warm


def _facts(path: Path) -> MediaFacts:
    """No tag is read: a title is anyone's words."""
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
    )
