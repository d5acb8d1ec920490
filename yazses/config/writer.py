"""Change one setting in `config.toml`, keeping the user's comments and order."""

from collections.abc import MutableMapping
from typing import Any

import tomlkit

from yazses import paths
from yazses.config import reader
from yazses.config.files import write_text
from yazses.core.faults import Fault, YazsesError


def set_setting(written_name: str, written_value: str) -> None:
    name = reader.setting_name(written_name)
    if reader.generic(name) not in reader.ANNOTATIONS:
        raise YazsesError(Fault.NO_SUCH_SETTING, reader.unknown_setting(name, reader.ANNOTATIONS))
    value = reader.parse_value(name, written_value, "config set")

    text = reader.read_file()
    reader.parse_file(text)  # A broken file is reported, never overwritten.
    document = tomlkit.parse(text)
    *sections, key = reader.split_name(name)
    table: Any = document
    for section in sections:
        table = table.setdefault(_as_spelled(section, table), tomlkit.table())
        if not isinstance(table, MutableMapping):
            raise YazsesError(Fault.BAD_FILE, f"{paths.config_file()}: {section} must be a table.")
    table[_as_spelled(key, table)] = value
    write_text(paths.config_file(), tomlkit.dumps(document))


def _as_spelled(name: str, table: MutableMapping[str, Any]) -> str:
    return next(
        (each for each in table if reader.plain_name(each) == reader.plain_name(name)), name
    )
