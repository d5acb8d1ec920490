"""Parse the command line, run the verb, and turn a failure into one line and an exit status."""

import argparse
import io
import os
import sys

from yazses import __version__, system
from yazses.cli import (
    agents,
    commands,
    connect,
    dictation,
    files,
    lifecycle,
    microphones,
    models,
    support,
    vocab,
)
from yazses.cli.verbs import Arguments, add_verb, say
from yazses.config.triggers import label
from yazses.faults import Fault, YazsesError, is_disk_full


def main() -> int:
    if not system.FOLDERS:
        say(f"yazses: {Fault.UNSUPPORTED_SYSTEM.value}")
        return 1
    # NumPy's idle BLAS threads spin, and took a third of the engine's speed on two cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    for stream, errors in ((sys.stdout, "strict"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):  # Words come in every script, whatever the locale.
            stream.reconfigure(encoding="utf-8", errors=errors)
    arguments = build_parser().parse_args()
    try:
        status = arguments.run(arguments) or 0
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader has seen enough, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        if arguments.debug:
            raise
        if is_disk_full(error):
            error = YazsesError(Fault.DISK_FULL)
        known = isinstance(error, YazsesError | OSError)
        say(f"yazses: {error}" if known else f"yazses: {error!r}. Run with --debug to see where.")
        return 1
    return status


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="yazses",
        description=f"Offline dictation: hold {label(system.DEFAULT_HOTKEY)}, speak, let go.",
        epilog="example: yazses start",
    )
    parser.add_argument("--version", action="version", version=f"yazses {__version__}")
    parser.add_argument("--debug", action="store_true", help="show tracebacks")
    parser.set_defaults(parser=parser)
    verbs = parser.add_subparsers(required=True, metavar="VERB")
    groups = lifecycle, dictation, microphones, commands, vocab, files, models
    for group in (*groups, connect, agents, support):
        group.register(verbs)
    example = "yazses completion fish > ~/.config/fish/completions/yazses.fish"
    verb = add_verb(verbs, "completion", completion, example)
    verb.add_argument("shell", choices=("bash", "zsh", "fish"))
    return parser


def completion(arguments: Arguments) -> None:
    """Print a completion script for a shell."""
    import shtab

    print(shtab.complete(arguments.parser, arguments.shell))
