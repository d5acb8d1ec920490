"""List, search and type again what was dictated."""

import sys
import time
from collections.abc import Iterator
from itertools import islice

import msgspec

from yazses import wire
from yazses.characters import typable
from yazses.cli.verbs import Arguments, Verbs, add_verb, positive, say, settings
from yazses.client import QUICK_CALL_S, Client, Connection
from yazses.faults import Fault, YazsesError

ON_A_TERMINAL = 20
FAILED = "[Not all of this was decoded. `yazses history --retry` tries again.]"


def register(verbs: Verbs) -> None:
    parser = add_verb(verbs, "history", history, 'yazses history --search "deploy staging"')
    parser.add_argument("--search", default="", metavar="WORDS", help="only those with all WORDS")
    about = f"show at most N (on a terminal, {ON_A_TERMINAL} unless you say)"
    parser.add_argument("-n", "--limit", type=positive, metavar="N", help=about)
    parser.add_argument("--json", action="store_true", help="print JSON")
    action = parser.add_mutually_exclusive_group()
    about = "type the Nth of the list, or the first, into the focused window"
    action.add_argument("--type", nargs="?", const=1, type=positive, metavar="N", help=about)
    about = "decode the latest failed dictation again, and print it"
    action.add_argument("--retry", action="store_true", help=about)
    action.add_argument("--clear", action="store_true", help="forget all, on the disk too")


def history(arguments: Arguments) -> None:
    """List past dictations, the newest first."""
    if len(arguments.search) > wire.MAX_SEARCH_CHARACTERS:
        detail = f"The search is over {wire.MAX_SEARCH_CHARACTERS} characters."
        raise YazsesError(Fault.TEXT_TOO_LONG, detail)
    if arguments.clear:
        _clear(arguments.search)
    elif arguments.retry:
        with Connection() as connection:
            entry = connection.call(wire.Retry(), wire.PastDictation)
        print(msgspec.json.encode(entry).decode() if arguments.json else entry.text)
    elif arguments.type:
        chosen = next(islice(_entries(arguments.search), arguments.type - 1, None), None)
        if not chosen or not chosen.text:
            raise YazsesError(Fault.NO_SUCH_DICTATION)
        Client().inject(chosen.text)
    else:
        _list(arguments)


def _list(arguments: Arguments) -> None:
    is_read_by_eye = sys.stdout.isatty() and not arguments.json
    limit = arguments.limit or (ON_A_TERMINAL if is_read_by_eye else None)
    entries = _entries(arguments.search, min((limit or wire.MAX_PAGE) + 1, wire.MAX_PAGE))
    shown = list(islice(entries, limit))
    if arguments.json:
        print(msgspec.json.encode(shown).decode())
        return
    for number, entry in enumerate(shown, 1):
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.time))
        where = typable(entry.program or entry.application or "-")
        text = " ".join(filter(None, [typable(entry.text), FAILED * entry.failed]))
        print(f"{number:>3}  {when}  {where:<10}  {text}")
    if not shown:
        say("No dictation has those words." if arguments.search else "The history is empty.")
    elif not arguments.limit and next(entries, None):
        say("There are more. Use --limit or --search.")


def _entries(search: str, page_size: int = wire.MAX_PAGE) -> Iterator[wire.PastDictation]:
    page = _page(search, None, page_size)
    yield from page
    while len(page) == page_size:
        yield from (page := _page(search, page[-1].id, page_size))


def _page(search: str, before: int | None, size: int) -> list[wire.PastDictation]:
    """With no daemon, what is on the disk can still be read."""
    try:
        return Client().history(search, before=before, limit=size)
    except YazsesError as error:
        if error.fault is not Fault.NOT_RUNNING:
            raise
    from yazses.history.store import Store

    Store().expire(settings().history.days)
    return Store().find(search, before, size)


def _clear(search: str) -> None:
    from yazses.history.store import Store

    if search:
        raise YazsesError(Fault.CLEARS_ALL)
    try:
        with Connection(timeout_s=QUICK_CALL_S) as connection:
            connection.call(wire.ClearHistory(), wire.Done)
    except YazsesError as error:
        if error.fault is not Fault.NOT_RUNNING:
            raise
        Store().clear()
    say("The history is cleared.")
