"""What every verb shares: building its help, reading its input and printing messages."""

import argparse
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from yazses.faults import Fault, YazsesError

if TYPE_CHECKING:
    from yazses.config.schema import Settings

Arguments = argparse.Namespace
Verbs: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Run = Callable[[Arguments], int | None]


def add_verb(verbs: Verbs, name: str, run: Run, example: str) -> argparse.ArgumentParser:
    """The docstring of `run` is the verb's help."""
    parser = _parser(verbs, name, run.__doc__ or "", example)
    parser.set_defaults(run=run)
    return parser


def add_group(verbs: Verbs, name: str, summary: str, example: str) -> Verbs:
    return _parser(verbs, name, summary, example).add_subparsers(required=True, metavar="ACTION")


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def text_or_stdin(text: str, most: int) -> str:
    if text == "-":
        text = sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape").rstrip("\r\n")
    if len(text) > most:
        raise YazsesError(Fault.TEXT_TOO_LONG, f"The text is over {most:,} characters.")
    return text


def say(message: object) -> None:
    """Progress and errors go to stderr; stdout is for results."""
    print(message, file=sys.stderr, flush=True)


def warn(message: str) -> None:
    say(f"yazses: warning: {message}")


def settings() -> "Settings":
    from yazses.config.reader import load_settings

    return load_settings(warn)


def _parser(verbs: Verbs, name: str, summary: str, example: str) -> argparse.ArgumentParser:
    parser = verbs.add_parser(
        name,
        help=summary,
        description=summary,
        epilog=f"example:\n  {example}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "--debug", action="store_true", default=argparse.SUPPRESS, help="show tracebacks"
    )
    return parser
