"""Connect coding agents to YazSes, and run their hooks."""

import argparse
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, get_args

from yazses import system
from yazses.cli.verbs import Arguments, Verbs, add_verb, say, settings
from yazses.faults import Fault, YazsesError
from yazses.wire import HostName

if TYPE_CHECKING:
    from yazses.hosts.connecting import Change

HOSTS: tuple[HostName, ...] = get_args(HostName)
TRUST = 'Codex will ask you to review its new hooks. Choose "Trust all and continue".'


def register(verbs: Verbs) -> None:
    parser = add_verb(verbs, "connect", connect, "yazses connect codex --dry-run")
    about = f"{', '.join(HOSTS)}; default: those that are installed"
    parser.add_argument("hosts", nargs="*", type=_host, metavar="HOST", help=about)
    parser.add_argument("--remove", action="store_true", help="undo it")
    parser.add_argument("--dry-run", action="store_true", help="only show the changes")
    parser.add_argument("--yes", "-y", action="store_true", help="do not ask")

    parser = add_verb(verbs, "hook", hook, "yazses hook codex < event.json")
    parser.add_argument("host", choices=HOSTS)


def connect(arguments: Arguments) -> int:
    """Set up coding agents to speak to you and hear you. Shows the changes, and asks first."""
    from yazses.hosts import connecting

    removes, failed = arguments.remove, False
    hosts = arguments.hosts or [host for host in HOSTS if removes or system.programs.find(host)]
    if not hosts:
        raise YazsesError(Fault.NO_AGENTS)
    plans: dict[HostName, list[Change]] = {}
    for host in hosts:
        try:
            if changes := connecting.to_remove(host) if removes else connecting.to_connect(host):
                plans[host] = changes
                print(*(line for change in changes for line in _shown(change)), sep="\n")
            else:
                say(f"{host} is {'not connected' if removes else 'connected already'}.")
        except YazsesError as error:
            say(f"yazses: {host}: {error}")
            failed = True
    if plans and not arguments.dry_run and (arguments.yes or _agrees()):
        for host, changes in plans.items():
            for change in changes:
                connecting.apply(change, removes=removes)
            say(f"{host} is {'dis' * removes}connected. Restart it if it is running.")
        for advice in () if removes else _advice(list(plans)):
            say(advice)
    return int(failed)


def hook(arguments: Arguments) -> int:
    """Tell the daemon of an agent's event, which comes on stdin. The agent's hooks run this."""
    from yazses.hosts.hook import run

    return run(arguments.host)


def _host(name: str) -> str:
    if name.lower() not in HOSTS:
        raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(HOSTS)}")
    return name.lower()


def _shown(change: "Change") -> Iterator[str]:
    """No line of context is shown, as it could hold a key."""
    from difflib import unified_diff

    path = change.file.path
    if change.after is None or (change.before is None and path.suffix == ".js"):
        yield f"{'Delete' if change.after is None else 'Create the plugin'} {path}\n"
        return
    lines = unified_diff((change.before or "").splitlines(), change.after.splitlines(), n=0)
    yield f"{'Create' if change.before is None else 'Change'} {path}"
    yield from (f"  {line}" for line in list(lines)[2:] if not line.startswith("@@"))
    yield ""


def _agrees() -> bool:
    print("Make these changes? [y/N] ", end="", flush=True)
    if not (answer := sys.stdin.readline()) and not sys.stdin.isatty():
        print()
        raise YazsesError(Fault.NOT_ASKED)
    if not (agrees := answer.strip().lower() in ("y", "yes")):
        say("Nothing was changed.")
    return agrees


def _advice(hosts: list[HostName]) -> Iterator[str]:
    from yazses.agents import voice

    chosen = settings()
    if "codex" in hosts:
        yield TRUST
    if chosen.agents.announce == "speech" and not voice.is_installed():
        yield f"Agents will only chime. {Fault.NO_VOICE_EXTRA.value}"
    elif chosen.agents.announce == "speech" and (seconds := chosen.agents.reply_seconds):
        yield f"What you dictate within {seconds:g} s of an announcement is sent to that agent."
    if not chosen.mcp.ask_human:
        yield "To let agents ask you questions aloud, run `yazses config set mcp.ask_human true`."
