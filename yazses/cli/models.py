"""List, fetch, choose, check and remove models."""

import os
from pathlib import Path

import msgspec

from yazses import system
from yazses.cli.verbs import Arguments, Verbs, add_group, add_verb, say, settings, warn
from yazses.faults import Fault, YazsesError


def register(verbs: Verbs) -> None:
    summary = "Manage the speech, voice and speaker models."
    group = add_group(verbs, "models", summary, "yazses models use small")
    parser = add_verb(group, "list", list_models, "yazses models list --json")
    parser.add_argument("--json", action="store_true", help="print a JSON array")
    parser = add_verb(group, "download", download, "yazses models download small")
    parser.add_argument("names", nargs="+", metavar="NAME", help="a listed name or a hub id")
    parser = add_verb(group, "use", use, "yazses models use small")
    parser.add_argument("name", metavar="NAME", help="a listed name, a hub id or a folder")
    parser = add_verb(group, "verify", verify, "yazses models verify base")
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all that are installed")
    parser = add_verb(group, "remove", remove, "yazses models remove tiny")
    parser.add_argument("names", nargs="+", metavar="NAME")
    parser.add_argument("--force", action="store_true", help="even the model in stt.model")


def list_models(arguments: Arguments) -> None:
    """Print the models in the catalogue and those installed."""
    from yazses.models import library, store

    chosen = settings().stt.model
    listing, in_use = library.listing(), library.listed_name(chosen)
    if arguments.json:
        rows = [msgspec.structs.asdict(each) | {"in_use": each.name == in_use} for each in listing]
        print(msgspec.json.encode(rows).decode())
    else:
        width = max(len(each.name) for each in listing)
        for each in listing:
            state = "installed" if each.installed else "to download"
            state += ", in use" if each.name == in_use else ""
            print(f"{each.name:{width}}  {each.kind:8}  {each.megabytes:4} MB  {state}")
    if in_use not in (each.name for each in listing):
        say(f"In use: {chosen}")
    for name, folder in library.unfinished().items():
        say(
            f"{name} is partly downloaded ({store.megabytes(folder)} MB). "
            f"`yazses models download {name}` goes on; `yazses models remove {name}` deletes it."
        )


def download(arguments: Arguments) -> None:
    """Fetch and check models now, for use offline."""
    from yazses.models import library

    for name in arguments.names:
        say(f"{name} is installed in {library.download(name)}.")


def use(arguments: Arguments) -> None:
    """Install a speech model, try it, and only then make it stt.model."""
    from yazses.config.writer import set_setting
    from yazses.models import library
    from yazses.models.catalogue import CATALOGUE
    from yazses.recognition.loading import load_engine

    name = arguments.name
    if not name:
        raise YazsesError(Fault.UNKNOWN_MODEL, "The name is empty.")
    if name not in CATALOGUE and (folder := Path(name).expanduser()).is_dir():
        name = str(folder.resolve())  # The daemon has another working folder.
    stt = settings().stt
    library.ensure(name, "The model")
    load_engine(msgspec.structs.replace(stt, model=name))
    set_setting("stt.model", name)
    restart = " `yazses restart` applies it." if system.instance.running_pid() else ""
    say(f"stt.model is now {name}.{restart}")
    if os.environ.get("YAZSES_STT_MODEL", name) != name:
        warn("YAZSES_STT_MODEL overrides it. Unset that variable.")


def verify(arguments: Arguments) -> int:
    """Check installed models against the digests recorded when they were installed."""
    from yazses.cli import verifying
    from yazses.models import library

    present = library.present()
    folders = _pick(arguments.names, present) if arguments.names else present
    if not folders:
        say("No model is installed. `yazses models download` fetches one.")
    status = 0
    for name, folder in folders.items():
        try:
            print(f"{name}: ok ({verifying.verify(name, folder)})", flush=True)
        except YazsesError as error:
            print(f"{name}: damaged", flush=True)
            say(f"yazses: {name}: {error}")
            status = 1
    return status


def remove(arguments: Arguments) -> None:
    """Delete models, or their unfinished downloads, from the models folder."""
    from yazses.models import library, store

    present, in_use = library.present(), library.listed_name(settings().stt.model)
    folders = _pick(arguments.names, library.unfinished() | present)
    is_guarded = in_use in folders and in_use in present and not arguments.force
    if is_guarded and not _is_damaged(in_use, folders[in_use]):
        raise YazsesError(Fault.MODEL_IN_USE, f"{in_use}:")
    for name, folder in folders.items():
        store.remove(folder)
        say(f"Removed {name}.")


def _pick(names: list[str], folders: dict[str, Path]) -> dict[str, Path]:
    if absent := [name for name in names if name not in folders]:
        raise YazsesError(Fault.NOT_INSTALLED, f"{', '.join(map(repr, absent))}:")
    return {name: folders[name] for name in names}


def _is_damaged(name: str, folder: Path) -> bool:
    from yazses.cli import verifying

    try:
        verifying.verify(name, folder)
    except YazsesError:
        return True
    return False
