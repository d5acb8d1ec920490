"""Change one setting in `config.toml`, and leave every other line as it is."""

from collections.abc import Iterator, MutableMapping
from difflib import SequenceMatcher
from io import StringIO
from typing import Any

import tomlkit

from yazses import paths
from yazses.config import reader, syntax
from yazses.config.files import TextFile, open_to_edit
from yazses.faults import Fault, YazsesError


def set_setting(written_name: str, written_value: str) -> tuple[str, object, object]:
    """Return the setting's proper name, and the file's value before and after."""
    name = reader.setting_name(written_name)
    if reader.generic(name) not in reader.ANNOTATIONS:
        raise YazsesError(Fault.NO_SUCH_SETTING, reader.unknown_setting(name, reader.ANNOTATIONS))
    value = reader.parse_value(name, written_value, "config set")

    file = open_to_edit(paths.config_file())
    # A broken file is reported, never overwritten.
    values, before = syntax.parse(file.text, file.path, warn=lambda _slip: None)
    found = [it for it in reader.flatten(values) if reader.setting_name(".".join(it[0])) == name]
    keys, old = found[-1] if found else (reader.split_name(name), reader.default_of(name))
    document = tomlkit.parse(before)
    # If the file has both `[hotkey]` and `[Hotkey]`, the last one counts, so change that.
    *sections, key = keys
    table: Any = document
    for section in sections:
        table = table.setdefault(_as_spelled(section, table), tomlkit.table())
        if not isinstance(table, MutableMapping):
            raise YazsesError(Fault.BAD_FILE, f"{file.path}: {section} must be a table.")
    table[key] = value
    file.save(_patched(file, before, tomlkit.dumps(document)))
    return name, old, value


def _patched(file: TextFile, before: str, after: str) -> Iterator[str]:
    """Yield the file's own lines, changed only where `after` differs from `before`."""
    old, new = StringIO(before).readlines(), StringIO(after).readlines()
    for change, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if change == "equal":
            yield from file.lines[start:end]
        else:
            yield from (line.replace("\n", file.line_end) for line in new[new_start:new_end])


def _as_spelled(name: str, table: MutableMapping[str, Any]) -> str:
    alike = (each for each in table if each.strip().lower() == name.strip().lower())
    return name if name in table else next(alike, name)
