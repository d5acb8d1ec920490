"""Work out how a host's files must change, and change them.

A copy of each file as it was before is kept, so that removing gives back just what was there.
"""

import contextlib
import hashlib
import re
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from tomlkit.exceptions import TOMLKitError

from yazses import paths
from yazses.config.files import TextFile, open_to_edit, write_text
from yazses.faults import Fault, YazsesError
from yazses.hosts import entries
from yazses.hosts.catalogue import FILES, Own, Shared
from yazses.hosts.entries import ABSENT, Entry
from yazses.wire import HostName


class Original(Struct, frozen=True):
    text: str | None = None
    """This is None if there was no such file."""
    new_folders: int = 0
    """So many of the file's parents had to be made."""


class Change(Struct, frozen=True):
    file: TextFile
    before: str | None
    after: str | None
    """With None, the file is deleted."""


def to_connect(host: HostName) -> list[Change]:
    """Raises if any file cannot be read, so that a host is never left half connected."""
    return [change for file in FILES[host]() if (change := _change(file, removes=False))]


def to_remove(host: HostName) -> list[Change]:
    files = FILES[host]()
    if host == "codex":  # It has noted there which of our hooks the user trusts.
        config, hooks = files
        assert isinstance(config, Shared)
        notes = [Entry(("hooks", "state", key), None) for key in _codexs_trust_keys()]
        files = [Shared(config.path, config.form, config.entries + notes), hooks]
    # The file for which a folder was made goes last.
    return [change for file in reversed(files) if (change := _change(file, removes=True))]


def codex_trusts_us() -> bool:
    config = FILES["codex"]()[0]
    states = entries.lookup(entries.TOML.loads(open_to_edit(config.path).text), ("hooks", "state"))
    return states is not ABSENT and all(key in states for key in _codexs_trust_keys())


def apply(change: Change, *, removes: bool) -> None:
    path, copy = change.file.path, _copy_of(change.file.path)
    if open_to_edit(path).lines != change.file.lines:
        raise YazsesError(Fault.CHANGED_MEANWHILE, f"{path} has changed since it was read.")
    if not removes and not copy.exists():
        original = Original(change.before, sum(not folder.exists() for folder in path.parents))
        paths.make_private(copy.parent)
        write_text(copy, msgspec.json.encode(original).decode())
    if change.after is None:
        path.unlink()
        with contextlib.suppress(OSError):  # The host has put something else there since.
            for folder in path.parents[: _original(path).new_folders]:
                folder.rmdir()
    else:
        mode = path.stat().st_mode if change.before is not None else None
        change.file.save([change.after], most_bytes=None)
        if mode:
            path.chmod(mode)
    if removes:
        copy.unlink(missing_ok=True)


def _change(wanted: Shared | Own, *, removes: bool) -> Change | None:
    file = open_to_edit(wanted.path)
    before = "".join(file.lines) if wanted.path.exists() else None
    try:
        if isinstance(wanted, Own):
            after = None if removes else wanted.text
        else:
            after = _without_ours(wanted, before) if removes else _with_ours(wanted, before or "")
    except (ValueError, TOMLKitError, RecursionError) as error:
        raise YazsesError(Fault.BAD_FILE, f"{wanted.path} was left alone: {error}.") from error
    return Change(file, before, after) if after != before else None


def _with_ours(file: Shared, text: str) -> str:
    for entry in file.entries:
        text = entries.added(file.form, text, entry)
    return text


def _without_ours(file: Shared, text: str | None) -> str | None:
    if text is None:
        return None
    original, was = _original(file.path).text, text
    data: Any = file.form.loads(original or "")
    for entry in reversed(file.entries):
        text = entries.removed(file.form, text, entry, data)
    if text == was:
        return text
    is_as_it_was = _squeezed(text) == _squeezed(original or "") and file.form.loads(text) == data
    return original if is_as_it_was else text


def _squeezed(text: str) -> str:
    """Adding and removing may leave other spaces, commas and an empty object behind."""
    return re.sub(r"[\s,]|{\s*}", "", text)


def _codexs_trust_keys() -> list[str]:
    hooks = FILES["codex"]()[1]
    assert isinstance(hooks, Shared)
    keys = []
    with contextlib.suppress(ValueError):  # Reading the file for its own sake reports that.
        data = hooks.form.loads(open_to_edit(hooks.path).text)
        for entry in hooks.entries:
            *_, event, index = entries.place(data, entry)
            keys.append(
                f"{hooks.path}:{re.sub('(?<=.)(?=[A-Z])', '_', str(event)).lower()}:{index}:0"
            )
    return keys


def _original(path: Path) -> Original:
    with contextlib.suppress(OSError, ValueError):
        return msgspec.json.decode(_copy_of(path).read_bytes(), type=Original)
    return Original()


def _copy_of(path: Path) -> Path:
    return paths.state_dir() / "connected" / hashlib.sha256(bytes(path)).hexdigest()[:16]
