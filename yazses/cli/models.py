"""List, fetch, choose, check and remove models."""

import contextlib
from pathlib import Path

import msgspec

from yazses import system, wire
from yazses.cli.verbs import Arguments, Verbs, add_group, add_verb, say, settings
from yazses.client import QUICK_CALL_S, Client, Connection
from yazses.config.schema import Stt
from yazses.faults import Fault, YazsesError
from yazses.models.catalogue import AUTO, BEST, CATALOGUE


def register(verbs: Verbs) -> None:
    summary = "Manage the speech, voice and speaker models."
    group = add_group(verbs, "models", summary, "yazses models use small")
    parser = add_verb(group, "list", list_models, "yazses models list --json")
    parser.add_argument("--json", action="store_true", help="print a JSON array")
    parser = add_verb(group, "download", download, "yazses models download small")
    parser.add_argument("names", nargs="+", metavar="NAME", help="a listed name or a hub id")
    add_verb(group, "progress", progress, "yazses models progress")
    parser = add_verb(group, "use", use, "yazses models use small")
    parser.add_argument("name", metavar="NAME", help="auto, a listed name, a hub id or a folder")
    parser = add_verb(group, "verify", verify, "yazses models verify base")
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all that are installed")
    parser = add_verb(group, "remove", remove, "yazses models remove tiny")
    parser.add_argument("names", nargs="+", metavar="NAME")
    parser.add_argument("--force", action="store_true", help="even the model in stt.model")


def for_dictation(stt: Stt) -> str:
    """The model that a daemon would load now. Choosing takes a second, so do it only if need be."""
    from yazses.models import library

    if stt.model != AUTO or BEST not in library.present():
        return stt.model
    from yazses.recognition.choice import choose

    return choose(stt).model


def list_models(arguments: Arguments) -> None:
    """Print the models in the catalogue and those installed."""
    from yazses.models import library, store

    chosen = for_dictation(settings().stt)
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
    if system.instance.running_pid():
        with contextlib.suppress(YazsesError), Connection(timeout_s=QUICK_CALL_S) as connection:
            connection.call(wire.ChooseModel(), wire.Status)


def progress(arguments: Arguments) -> None:
    """Show the daemon's download of a better model until it ends. Ctrl+C only hides it."""
    from tqdm import tqdm

    if not (begun := (now := Client().status()).download):
        say(f"Nothing is being downloaded. Dictation uses {now.model}.")
        return
    done, total = begun.arrived_megabytes, begun.megabytes
    with tqdm(desc=begun.model, initial=done, total=total, unit="MB") as bar:
        for now in Client().follow():
            if not now.download:
                break
            bar.update(now.download.arrived_megabytes - bar.n)
            bar.set_postfix_str("converting" if bar.n == total else "")
    if now.model != begun.model:
        raise YazsesError(Fault.named(now.notice.fault) if now.notice else Fault.DOWNLOAD_FAILED)
    say(f"Dictation now uses {now.model}.")


def use(arguments: Arguments) -> None:
    """Install a speech model, try it, and only then make it stt.model."""
    from yazses.cli.setting import change
    from yazses.models import library
    from yazses.recognition.loading import load_engine

    name = arguments.name
    if not name:
        raise YazsesError(Fault.UNKNOWN_MODEL, "The name is empty.")
    if name not in (AUTO, *CATALOGUE) and (folder := Path(name).expanduser()).is_dir():
        name = str(folder.resolve())  # The daemon has another working folder.
    stt = settings().stt
    library.ensure(name, "The model")
    load_engine(msgspec.structs.replace(stt, model=name))
    change("stt.model", name)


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

    present, in_use = library.present(), library.listed_name(for_dictation(settings().stt))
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
