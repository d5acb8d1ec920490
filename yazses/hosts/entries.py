"""What YazSes adds to a host's settings, and how that is put in and taken out again."""

import re
from collections.abc import MutableMapping
from typing import Any, Protocol

import tomlkit
from msgspec import Struct

from yazses.hosts import jsonc
from yazses.hosts.jsonc import Keys

ABSENT: Any = object()


class Entry(Struct, frozen=True):
    keys: tuple[str, ...]
    value: object
    among: str = ""
    """With this pattern, the value is one item of a list. It finds ours among the others."""


class Format(Protocol):
    def loads(self, text: str) -> Any: ...

    def put(self, text: str, keys: Keys, value: object) -> str: ...

    def delete(self, text: str, keys: Keys) -> str: ...


class Toml:
    def loads(self, text: str) -> Any:
        return tomlkit.parse(text).unwrap()

    def put(self, text: str, keys: Keys, value: object) -> str:
        lookup(document := tomlkit.parse(text), keys[:-1])[keys[-1]] = value
        return tomlkit.dumps(document)

    def delete(self, text: str, keys: Keys) -> str:
        del lookup(document := tomlkit.parse(text), keys[:-1])[keys[-1]]
        return tomlkit.dumps(document)


JSON: Format = jsonc
TOML: Format = Toml()


def added(form: Format, text: str, entry: Entry) -> str:
    data = form.loads(text)
    keys, value = place(data, entry), entry.value
    if lookup(data, keys) == value:
        return text
    while lookup(data, keys[:-1]) is ABSENT:
        keys, value = keys[:-1], [value] if isinstance(keys[-1], int) else {keys[-1]: value}
    return form.put(text, keys, value)


def removed(form: Format, text: str, entry: Entry, original: Any) -> str:
    """What `original` had in that place comes back. Tables that were made for the entry go too."""
    keys = place(data := form.loads(text), entry)
    if lookup(data, keys) is ABSENT:
        return text
    if (before := lookup(original, place(original, entry))) is not ABSENT:
        return form.put(text, keys, before) if lookup(data, keys) != before else text
    while keys[1:] and len(lookup(data, keys[:-1])) == 1 and lookup(original, keys[:-1]) is ABSENT:
        keys = keys[:-1]
    return form.delete(text, keys)


def place(data: Any, entry: Entry) -> Keys:
    """Return where the entry is, or else where it would go."""
    if not entry.among:
        return entry.keys
    items = [] if (found := lookup(data, entry.keys)) is ABSENT else found
    if not isinstance(items, list):
        raise ValueError(f"{'.'.join(entry.keys)} is not a list")
    ours = (at for at, item in enumerate(items) if _is_only(entry.among, item))
    return *entry.keys, next(ours, len(items))


def lookup(data: Any, keys: Keys) -> Any:
    for depth, key in enumerate(keys):
        if data is ABSENT:
            break
        if isinstance(key, int):
            data = data[key] if key < len(data) else ABSENT
        elif isinstance(data, MutableMapping):
            data = data.get(key, ABSENT)
        else:
            raise ValueError(f"{'.'.join(map(str, keys[:depth])) or 'it'} is not a table")
    return data


def _is_only(pattern: str, item: Any) -> bool:
    """A group of hooks is ours only if the user has put none of their own into it."""
    match item:
        case str(text) | {"hooks": [{"command": str(text)}]}:
            return bool(re.search(pattern, text))
    return False
