"""Transcribe files and folders, and look after the jobs that do it."""

import argparse
import contextlib
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from yazses import system
from yazses.cli.verbs import Arguments, Verbs, add_verb, positive, say, settings
from yazses.faults import Fault, YazsesError
from yazses.results import MOST_SPEAKERS, MOST_TRACKS, SUFFIXES, Track


def register(verbs: Verbs) -> None:
    example = "yazses transcribe memo.m4a\n  yazses transcribe talks/ --format srt --background"
    parser = add_verb(verbs, "transcribe", transcribe, example)
    parser.set_defaults(refuse=parser.error)
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="audio, video, a folder of them, or - for stdin")
    add("--format", choices=SUFFIXES, help="default: by the name of the output, or else text")
    add("--word-times", action="store_true", help="in json, time each word")
    add("--diarize", action="store_true", help="say who spoke")
    add("--speakers", type=_speakers, metavar="N", help="how many spoke; implies --diarize")
    add("--track", type=_track, default="all", metavar="N|all", help="an audio track, from 1")
    add("--language", type=_language, metavar="L", help="a code such as de; default: detect it")
    add("--model", metavar="M", help="instead of stt.model")
    add("--output", "-o", metavar="PATH", help="a file for one recording, or a folder")
    add("--force", action="store_true", help="replace transcripts that exist")
    add("--background", action="store_true", help="leave it to the daemon, and print the job's id")

    parser = add_verb(verbs, "jobs", jobs, "yazses jobs 5c1f0a9e77b2d340 --wait")
    parser.set_defaults(refuse=parser.error)
    parser.add_argument("id", nargs="?", metavar="ID")
    one_of = parser.add_mutually_exclusive_group()
    for action, meaning in (("cancel", "stop it"), ("resume", "go on from where it stopped")):
        one_of.add_argument(
            f"--{action}", action="store_const", const=action, dest="action", help=meaning
        )
    parser.add_argument("--wait", action="store_true", help="until it has ended")
    parser.add_argument("--json", action="store_true")


def transcribe(arguments: Arguments) -> int:
    """Turn recordings into text. One prints to stdout; several get a file each."""
    from yazses.cli import job_client
    from yazses.jobs.calls import Transcribe, portable
    from yazses.jobs.choice import model_for_files
    from yazses.jobs.sources import open_regular
    from yazses.models import library

    given = [path for each in arguments.paths for path in system.files.expanded(each)]
    stream = _stream(arguments.output)
    output = None if stream else arguments.output
    is_batch = len(given) > 1 or (given != ["-"] and Path(given[0]).is_dir())
    if "-" in given and (is_batch or arguments.background):
        arguments.refuse("stdin must be the only input, and cannot go to the background")
    if is_batch and stream:
        arguments.refuse("only one recording can go to stdout or a pipe; give --output a folder")
    if arguments.background and stream and arguments.output != "-":
        arguments.refuse("a job in the background cannot write to a pipe or a device; name a file")
    stt = settings().stt
    suffix = Path(arguments.output).suffix.lower() if arguments.output and not is_batch else ""
    by_name = (form for form, its in SUFFIXES.items() if its == suffix)

    with _from_stdin() if given == ["-"] else contextlib.nullcontext(given) as paths:
        name = "stdin" if given == ["-"] else given[0] if len(given) == 1 else ""
        if not is_batch:
            with job_client.about(name):  # Check the file before fetching a model for it.
                open_regular(Path(paths[0])).close()
        named_by = "--model" if arguments.model else "stt.model"
        model = model_for_files(replace(stt, model=arguments.model or stt.model))
        call = Transcribe(
            paths=[portable(Path(path)) for path in paths],
            format=arguments.format or next(by_name, "json" if arguments.word_times else "text"),
            word_times=arguments.word_times,
            output=portable(Path(output)) + "/" * (output[-1] in ("/", os.sep)) if output else "",
            to_files=is_batch,
            replace=arguments.force,
            model=str(library.ensure(model, named_by).absolute()),
            language=arguments.language,
            expected=stt.language,
            diarize=arguments.diarize,
            speakers=arguments.speakers,
            background=arguments.background,
            track=arguments.track,
        )
        if not arguments.background:
            with _printing_to(stream or "-"):
                return job_client.attend(call, name, output or "")
        with job_client.about(name, output or ""):
            job = job_client.ask(call)
    print(job.id)
    say(f"Follow it with `yazses jobs {job.id} --wait`.")
    return 0


def jobs(arguments: Arguments) -> int:
    """List the transcriptions in the background, or show one and its result."""
    from yazses.cli import job_client
    from yazses.jobs.calls import ControlJob

    if arguments.id is None:
        if arguments.action or arguments.wait:
            arguments.refuse("give the ID of a job")
        listed = job_client.every_job()
        if arguments.json:
            print(msgspec.json.encode(listed).decode())
        elif listed:
            print("\n".join(map(job_client.summary, listed)))
        else:
            say("There are no jobs. `yazses transcribe --background` starts one.")
        return 0

    call = ControlJob(arguments.id, arguments.action or "show", arguments.wait)
    if arguments.wait and not arguments.json:
        return job_client.attend(call)
    job = job_client.ask(call)
    if arguments.json:
        print(msgspec.json.encode(job).decode())
    else:
        job_client.show(job)
    return int(job.state == "failed" and not arguments.action)


def _speakers(text: str) -> int:
    if (count := positive(text)) > MOST_SPEAKERS:
        raise argparse.ArgumentTypeError(f"the most is {MOST_SPEAKERS}")
    return count


def _language(text: str) -> str | None:
    from yazses.config.reader import parse_value

    try:
        return str(parse_value("stt.language", text, "--language")) if text else None
    except YazsesError:
        hint = "give a code such as en, de or ja, or auto"
        raise argparse.ArgumentTypeError(f"{text!r} is not a known language; {hint}") from None


def _track(text: str) -> Track:
    if text == "all":
        return "all"
    if not text.isdecimal() or not 1 <= int(text) <= MOST_TRACKS:
        raise argparse.ArgumentTypeError("give a track's number, counted from 1, or all")
    return int(text)


def _stream(output: str | None) -> str:
    """Return `output` if it is a pipe or a device, and - if it is stdout under any name.

    Only this process can write there: to the daemon, /dev/stdout is the daemon's own.
    """
    if not output or output == "-":
        return output or ""
    with contextlib.suppress(OSError):
        found = (path := Path(output)).stat()
        if found.st_ino and os.path.samestat(found, os.fstat(1)):  # Windows numbers no device.
            return "-"
        is_descriptor = path.parent.as_posix() in ("/dev", "/dev/fd", "/proc/self/fd")
        return output if not path.is_dir() and (is_descriptor or not path.is_file()) else ""
    return ""


@contextlib.contextmanager
def _printing_to(stream: str) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        if stream != "-":
            try:
                file = stack.enter_context(Path(stream).open("a", encoding="utf-8"))
            except OSError as error:
                raise YazsesError(Fault.CANNOT_WRITE, f"{stream}: {error.strerror}.") from error
            stack.enter_context(contextlib.redirect_stdout(file))
        yield


@contextlib.contextmanager
def _from_stdin() -> Iterator[list[str]]:
    """Copy stdin, as many formats need seeking."""
    if sys.stdin.isatty():
        raise YazsesError(Fault.FILE_EMPTY, "Pipe a recording into stdin.")
    with system.places.scratch_file() as (copy, path):
        shutil.copyfileobj(sys.stdin.buffer, copy)
        copy.flush()
        yield [path]
