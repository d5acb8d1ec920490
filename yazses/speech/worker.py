"""The child process that opens untrusted media, well away from the keyboard.

It reads one `Job` a line from stdin, and answers each with `Progress` lines, then one last line.
"""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from yazses.config.rules import load_vocabulary
from yazses.config.schema import Stt
from yazses.core.faults import Fault, YazsesError
from yazses.speech.audio import Audio
from yazses.speech.loading import load_recognizer
from yazses.speech.media import Media, open_regular
from yazses.speech.stream import Transcript, transcribe_blocks

log = logging.getLogger(__name__)

PROGRESS_EVERY_S = 10


class Job(Struct):
    path: str
    stt: Stt


class Progress(Struct, tag=True):
    seconds: float
    total_seconds: float


class Finished(Struct, tag=True):
    text: str
    language: str
    seconds: float
    damaged: bool


class Failed(Struct, tag=True):
    fault: Fault
    detail: str


Report = Progress | Finished | Failed

_recognizer = lru_cache(maxsize=1)(load_recognizer)


def transcribe_file(path: Path, stt: Stt, on_progress: Callable[[Progress], None]) -> Finished:
    def blocks() -> Iterator[Audio]:
        reported = 0.0
        for block in media.blocks():
            yield block
            if media.seconds_read - reported >= PROGRESS_EVERY_S:
                on_progress(Progress(reported := media.seconds_read, media.stated_seconds))

    vocabulary = load_vocabulary(log.warning)
    transcript = Transcript(stt.language, vocabulary)
    with open_regular(path) as file:
        media = Media(file)
        on_progress(Progress(0, media.stated_seconds))
        for _segment in transcribe_blocks(
            blocks(), _recognizer(replace(stt, language="auto")), transcript
        ):
            pass
    return Finished(
        vocabulary.corrected(transcript.text),
        transcript.language,
        round(media.seconds_read, 2),
        media.damaged,
    )


def main() -> None:
    def report(message: Report) -> None:
        sys.stdout.buffer.write(msgspec.json.encode(message) + b"\n")
        sys.stdout.buffer.flush()

    os.nice(19)
    for line in sys.stdin.buffer:
        job = msgspec.json.decode(line, type=Job)
        try:
            report(transcribe_file(Path(job.path), job.stt, report))
        except YazsesError as error:
            report(Failed(error.fault, error.detail))
        except Exception as error:
            report(Failed(Fault.INTERNAL, repr(error)))


if __name__ == "__main__":
    main()
