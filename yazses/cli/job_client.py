"""Send calls about jobs to the daemon, or run them here without one, and show their progress."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from yazses.cli.bar import Bar
from yazses.cli.verbs import say, settings
from yazses.client import Connection
from yazses.faults import Fault, YazsesError
from yazses.jobs.calls import ControlJob, FileStatus, JobStatus, ListJobs, Transcribe, shown
from yazses.wire import Call

ABOUT_THE_OUTPUT = (Fault.OUTPUT_EXISTS, Fault.CANNOT_WRITE)


def ask(call: Transcribe | ControlJob, on_update: Callable[[Any], None] = print) -> JobStatus:
    return msgspec.convert(_call(call, on_update), JobStatus)


def every_job() -> list[JobStatus]:
    return msgspec.convert(_call(ListJobs(), print), list[JobStatus])


def attend(call: Transcribe | ControlJob, name: str = "", output: str = "") -> int:
    """Follow a job to its end; return the exit status. `name` is the input, as the user gave it."""
    told, lone = 0, isinstance(call, Transcribe) and not call.to_files
    bar = Bar()

    def on_update(update: Any) -> None:
        nonlocal told
        job = msgspec.convert(update, JobStatus)
        for file in () if lone else job.files:
            bar.say(_line(file))
        told += len(job.files)
        bar.show(job.progress)

    with about(name, output):
        with contextlib.closing(bar):
            job = ask(call, on_update)
        for file in () if lone else job.files[told:]:
            say(_line(file))
        if job.notice and (lone or len(job.files) < job.count):
            fault = Fault.named(job.notice.fault)
            lacks_track = lone and fault is Fault.NO_SUCH_TRACK
            raise YazsesError(fault, _tracks(job.paths[0], name) if lacks_track else "")
        if job.state == "cancelled":
            raise YazsesError(Fault.JOB_CANCELLED)
    if lone and job.files[0].damaged:
        say(f"yazses: warning: {shown(name)} is damaged or cut short; these are its words.")
    for warning in job.files[0].warnings if lone else ():
        say(f"yazses: warning: {shown(name)}: {warning}")
    sys.stdout.write(job.text or "")
    return int(any(file.notice for file in job.files))


def show(job: JobStatus) -> None:
    """If the job holds a transcript, only that goes to stdout, and the rest goes to stderr."""
    tell = print if job.text is None else say
    tell(summary(job))
    for file in job.files:
        tell(_line(file))
    if job.notice and len(job.files) < job.count:
        tell(job.notice.message)
    sys.stdout.write(job.text or "")


def summary(job: JobStatus) -> str:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(job.created))
    what = shown(job.paths[0]) + (f" ({job.count} files)" if job.count > 1 else "")
    return f"{job.id}  {job.state:9}  {job.progress:4.0%}  {when}  {what}"


@contextlib.contextmanager
def about(name: str, output: str = "") -> Iterator[None]:
    """Add the file's name to an error, as a fault crosses the socket without any path."""
    try:
        yield
    except YazsesError as error:
        subject = output if error.fault in ABOUT_THE_OUTPUT else name
        if error.detail or not subject:
            raise
        raise YazsesError(error.fault, f"{shown(subject)}:") from error


def _tracks(path: str, name: str) -> str:
    """Count them here, as a fault crosses the socket without any number."""
    from yazses.audio.media import Media
    from yazses.jobs.calls import restored
    from yazses.jobs.sources import open_regular

    with open_regular(restored(path)) as file:
        count = Media(file).tracks
    return f"{shown(name)} has {count} audio track{'s' * (count != 1)}."


def _line(file: FileStatus) -> str:
    if file.notice:
        return f"{shown(file.path)}: failed. {file.notice.message}"
    if file.state == "skipped":
        return f"{shown(file.path)}: skipped, as {shown(file.output)} exists. --force replaces it."
    warnings = ["damaged or cut short, so words may be missing"] * file.damaged + file.warnings
    warning = "".join(f" (warning: {each})" for each in warnings)
    return f"{shown(file.path)}: done{file.output and f', in {shown(file.output)}'}{warning}"


def _call(call: Call, on_update: Callable[[Any], None]) -> object:
    try:
        with Connection() as connection:
            return connection.call(call, object, on_update)
    except YazsesError as error:
        # A daemon that was started before an upgrade may not know the job methods.
        if error.fault not in (Fault.NOT_RUNNING, Fault.UNKNOWN_METHOD) or _needs_daemon(call):
            raise

    from yazses.jobs import local

    return local.serve(call, settings().stt, on_update)


def _needs_daemon(call: Call) -> bool:
    if isinstance(call, ControlJob):
        return call.wait or call.action == "resume"
    return isinstance(call, Transcribe) and call.background
