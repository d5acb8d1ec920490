"""Transcribe a file."""

from pathlib import Path

from yazses.cli.verbs import Arguments, Verbs, add_verb, settings, warn
from yazses.core.faults import YazsesError


def register(verbs: Verbs) -> None:
    parser = add_verb(verbs, "transcribe", transcribe, "yazses transcribe memo.m4a > memo.txt")
    parser.add_argument("path", type=Path, metavar="FILE", help="audio or video")
    parser.add_argument("--language", metavar="L", help="a code such as de, or auto")
    parser.add_argument("--model", metavar="M", help="instead of stt.model")


def transcribe(arguments: Arguments) -> None:
    """Print the words in a recording. Needs no daemon."""
    from msgspec.structs import replace

    from yazses.config.reader import parse_value
    from yazses.speech.worker import transcribe_file

    overrides = {
        key: parse_value(f"stt.{key}", value, f"--{key}")
        for key in ("language", "model")
        if (value := getattr(arguments, key))
    }
    stt = replace(settings().stt, **overrides)
    try:
        done = transcribe_file(arguments.path, stt, lambda _progress: None)
    except YazsesError as error:
        raise YazsesError(error.fault, error.detail or f"{arguments.path}:") from error
    if done.damaged:
        warn(f"{arguments.path} is damaged or cut short; these are the words that it has.")
    if done.text:
        print(done.text)
