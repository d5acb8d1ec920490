"""Combine defaults, `config.toml` and `YAZSES_*` variables, and explain whatever does not fit."""

import difflib
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import msgspec
from msgspec import inspect as types
from msgspec.structs import fields

from yazses import paths
from yazses.config import syntax, triggers
from yazses.config.files import read_text
from yazses.config.schema import Application, Settings
from yazses.faults import Fault, YazsesError

ANNOTATIONS = {
    f"{section.name}.{key.name}": key.type
    for section in fields(Settings)
    if section.name != "applications"
    for key in fields(section.type)
} | {f"applications.*.{key.name}": key.type for key in fields(Application)}
"""The type of each setting, by its dotted name."""

VARIABLES = {
    f"YAZSES_{name.replace('.', '_').upper()}": name for name in ANNOTATIONS if "*" not in name
}
TRIGGERS = ("hotkey.key", "hotkey.command_key")
SWITCHES = {"yes": "true", "on": "true", "no": "false", "off": "false"}

Warn = Callable[[str], None]


def load_settings(warn: Warn) -> Settings:
    """Raises for a wrong value; an unknown name only warns."""
    path = paths.config_file()
    sections: dict[str, Any] = {}

    def take(name: str, value: object, source: str, line: Callable[[], int] = int) -> None:
        *tables, key = split_name(name)
        table = sections
        for each in tables:
            table = table.setdefault(each, {})
        table[key] = parse_value(name, value, source, line)

    document, valid = syntax.parse(read_text(path), path, warn)
    for keys, value in flatten(document):
        if generic(name := setting_name(".".join(keys))) in ANNOTATIONS:
            take(name, value, str(path), partial(syntax.line_of, keys, valid))
        else:
            warn(f"{path}: {unknown_setting(name, ANNOTATIONS)}")
    for variable, value in os.environ.items():
        if variable in VARIABLES:
            take(VARIABLES[variable], value, variable)
        elif variable.startswith("YAZSES_") and _nearest(variable, VARIABLES, cutoff=0.8):
            warn(unknown_setting(variable, VARIABLES))
    settings = msgspec.convert(sections, Settings)
    if settings.hotkey.command_key == settings.hotkey.key:
        warn("hotkey.command_key is the same as hotkey.key, so no command works. Change one.")
    return settings


def parse_value(name: str, value: object, source: str, line: Callable[[], int] = int) -> Any:
    """Convert `value` to the setting's type, ignoring case and spaces where they mean nothing."""
    kind = types.type_info(ANNOTATIONS[generic(name)])
    written = value
    if isinstance(value, str):
        value = value.strip()
        if isinstance(kind, types.BoolType):
            value = SWITCHES.get(value.lower(), value)
        elif isinstance(kind, types.LiteralType):
            value = re.sub(r"[\s+]", "_", plain_name(value))
        elif name in TRIGGERS:
            is_none = (name, value.lower()) == ("hotkey.command_key", "none")
            value = "none" if is_none else triggers.canonical(value)
        elif name in ("stt.model", "stt.reviser", "tts.voice") and "/" not in value:
            value = value.lower()
    elif isinstance(kind, types.StrType) and type(value) is int and name not in TRIGGERS:
        value = str(value)
    try:
        return msgspec.convert(value, ANNOTATIONS[generic(name)], strict=False)
    except msgspec.ValidationError as error:
        where = f" (line {number})" if (number := line()) else ""
        allowed = triggers.ALLOWED if name in TRIGGERS else _allowed(kind)
        detail = f"{source}: {name} cannot be {written!r}{where}. Allowed: {allowed}."
        raise YazsesError(Fault.BAD_SETTINGS, detail, line=number) from error


def default_of(name: str) -> object:
    section, *_, key = split_name(name)
    return getattr(
        Application() if section == "applications" else getattr(Settings(), section), key
    )


def plain_name(written: str) -> str:
    return written.strip().lower().replace("-", "_")


def split_name(name: str) -> list[str]:
    """Split a dotted name. An application's class, in the middle, may have dots of its own."""
    section, _, rest = name.partition(".")
    return [part for part in (section, *rest.rsplit(".", 1)) if part]


def setting_name(written: str) -> str:
    parts = split_name(written.strip().lower())
    return ".".join(
        part if 0 < at < len(parts) - 1 else plain_name(part) for at, part in enumerate(parts)
    )


def generic(name: str) -> str:
    """Replace an application's class with `*`, as the keys of `ANNOTATIONS` do."""
    return re.sub(r"^applications\..+\.", "applications.*.", name)


def unknown_setting(name: str, known: Iterable[str]) -> str:
    return f"unknown setting {name!r}. Did you mean {_nearest(name, known, cutoff=0)}?"


def flatten(document: dict[str, Any]) -> Iterator[tuple[list[str], object]]:
    """Each value, with the keys that lead to it."""
    for key, value in document.items():
        if isinstance(value, dict):
            yield from (([key, *keys], inner) for keys, inner in flatten(value))
        else:
            yield [key], value


def _nearest(name: str, known: Iterable[str], cutoff: float) -> str:
    """A key in the wrong section, or in none, is matched by its own name first."""
    key = name.rpartition(".")[2]
    candidates = [each for each in known if each.endswith(f".{key}")] or list(known)
    return "".join(difflib.get_close_matches(name, candidates, n=1, cutoff=cutoff))


def _allowed(kind: types.Type) -> str:
    match kind:
        case types.LiteralType():
            return ", ".join(map(str, kind.values))
        case types.BoolType():
            return "true, false"
        case types.IntType():
            return f"a whole number from {kind.ge} to {kind.le}"
        case types.FloatType():
            return f"a number from {kind.ge:g} to {kind.le:g}"
        case types.StrType(pattern=str()):
            return "a Kokoro voice, such as af_heart or bm_george"
        case types.StrType(min_length=1):
            return "a name such as base or small, a hub id or a folder"
    return "text"
