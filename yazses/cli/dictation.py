"""Dictate without the hotkey, and get back what was dictated."""

from typing import get_args

from yazses import wire
from yazses.cli import history
from yazses.cli.verbs import Arguments, Verbs, add_verb, positive, text_or_stdin
from yazses.client import Client


def register(verbs: Verbs) -> None:
    parser = add_verb(verbs, "record", record, "yazses record toggle")
    parser.add_argument("action", choices=get_args(wire.RecordAction))

    parser = add_verb(verbs, "last", last, "sleep 2; yazses last --type")
    parser.add_argument(
        "n", nargs="?", type=positive, default=1, metavar="N", help="1 is the latest"
    )
    parser.add_argument("--type", action="store_true", help="type it into the focused window")
    parser.add_argument("--raw", action="store_true", help="as it was heard, before clean-up")

    history.register(verbs)

    parser = add_verb(verbs, "inject", inject, "date | yazses inject -")
    parser.add_argument("text", metavar="TEXT", help="- reads stdin")


def record(arguments: Arguments) -> None:
    """Do what the hotkey does, for a key binding of your own, or pause dictation."""
    Client().record(arguments.action)


def last(arguments: Arguments) -> None:
    """Print, or type again, one of the latest dictations."""
    dictation = Client().last(arguments.n, type=arguments.type and not arguments.raw)
    text = (arguments.raw and dictation.raw) or dictation.text
    if not arguments.type:
        print(text)
    elif arguments.raw:
        Client().inject(text)


def inject(arguments: Arguments) -> None:
    """Type text as dictation would: on one line, and never with Enter."""
    Client().inject(text_or_stdin(arguments.text, wire.MAX_INJECTED_CHARACTERS))
