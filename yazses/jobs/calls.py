"""The socket's messages about jobs. `design/internals/socket-protocol.md` is the reference."""

import os
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote, unquote_to_bytes

from msgspec import Meta, Struct

from yazses.config.schema import Language
from yazses.faults import Fault, YazsesError
from yazses.results import Format, Speakers, Track
from yazses.wire import Call, Notice

State = Literal["queued", "running", "done", "failed", "cancelled"]


class Transcribe(Call, frozen=True):
    """Sends `JobStatus` updates, each with only the `files` that are new."""

    method = "transcribe"
    paths: Annotated[list[str], Meta(min_length=1)]
    format: Format = "text"
    word_times: bool = False
    output: str = ""
    to_files: bool = False
    """With no `output`, write each transcript beside its recording instead of keeping it."""
    replace: bool = False
    recursive: bool = True
    model: str = ""
    language: Language | None = None
    expected: Language | None = None
    diarize: bool = False
    speakers: Speakers | None = None
    background: bool = False
    track: Track = "all"


class ListJobs(Call, frozen=True):
    method = "jobs"


class ControlJob(Call, frozen=True):
    method = "job"
    id: str
    action: Literal["show", "cancel", "resume"] = "show"
    wait: bool = False


class FileStatus(Struct, frozen=True):
    path: str
    state: Literal["done", "skipped", "failed"]
    output: str = ""
    damaged: bool = False
    notice: Notice | None = None
    warnings: list[str] = []
    """These sentences are our own, and hold no heard word."""


class JobStatus(Struct, frozen=True):
    id: str
    state: State
    created: float
    paths: list[str]
    count: int
    """This is the number of files in the job."""
    progress: float
    """It runs from 0 to 1."""
    notice: Notice | None = None
    files: list[FileStatus] = []
    """Only the files that have ended are listed."""
    text: str | None = None
    """This is the finished transcript, unless it was written to a file."""


def portable(path: Path) -> str:
    """Return an absolute path that JSON can hold. One that is not UTF-8 becomes a file URI."""
    try:
        return str(path.absolute()).encode().decode()
    except UnicodeEncodeError:
        return "file:///" + quote(os.fsencode(path.absolute().as_posix().removeprefix("/")))


def restored(given: str) -> Path:
    if given.startswith("file:///"):
        given = os.fsdecode(unquote_to_bytes(given.removeprefix("file://")))
        given = given[1:] if Path(given[1:]).drive else given
    if not Path(given).is_absolute() or "\0" in given:
        raise YazsesError(Fault.BAD_PATH)
    return Path(given)


def shown(given: str) -> str:
    """Anyone may have chosen a file's name, so its control characters are kept off the screen."""
    name = str(restored(given)) if given.startswith("file:///") else given
    return "".join(each if each.isprintable() else "\ufffd" for each in name)
