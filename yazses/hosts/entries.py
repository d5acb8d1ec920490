"""What YazSes adds to a host's settings, and how that is put in and taken out again."""

import contextlib
import re
import tomllib
from collections.abc import MutableMapping
from typing import Any, Protocol, cast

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
    """tomlkit misplaces a table among dotted keys, so every edit is read back and checked."""

    def loads(self, text: str) -> Any:
        return tomllib.loads(text)

    def put(self, text: str, keys: Keys, value: object) -> str:
        wanted, document, nested = self.loads(text), tomlkit.parse(text), value
        lookup(wanted, keys[:-1])[keys[-1]] = lookup(document, keys[:-1])[keys[-1]] = value
        for key in reversed(keys):
            nested = {key: nested}
        at_the_end = f"{text}\n{tomlkit.dumps(cast(dict[str, Any], nested))}"
        return self._first_right(wanted, tomlkit.dumps(document), at_the_end)

    def delete(self, text: str, keys: Keys) -> str:
        wanted, document = self.loads(text), tomlkit.parse(text)
        del lookup(wanted, keys[:-1])[keys[-1]], lookup(document, keys[:-1])[keys[-1]]
        return self._first_right(wanted, tomlkit.dumps(document))

    def _first_right(self, wanted: Any, *texts: str) -> str:
        for text in texts:
            with contextlib.suppress(ValueError):
                if _without_empty_tables(self.loads(text)) == _without_empty_tables(wanted):
                    return text
        raise ValueError("its dotted keys cannot be edited safely, so write them as [tables]")


JSON: Format = jsonc
TOML: Format = Toml()


def added(form: Format, text: str, entry: Entry) -> str:
    data = form.loads(text)
    keys = place(data, entry)
    value = lookup(entry.value, ("hooks", 0)) if keys[len(entry.keys) + 1 :] else entry.value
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
    if (before := lookup(original, was_at := place(original, entry))) is not ABSENT:
        if len(was_at) != len(keys):
            return text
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
    for at, item in enumerate(items):
        group: Any = item.get("hooks") if isinstance(item, dict) else [item]
        for inner, member in enumerate(group if isinstance(group, list) else ()):
            if _matches(entry.among, member):  # The user may have put hooks of their own beside it.
                return (*entry.keys, at, "hooks", inner) if group[1:] else (*entry.keys, at)
    return *entry.keys, len(items)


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


def _matches(pattern: str, item: Any) -> bool:
    text = item.get("command") if isinstance(item, dict) else item
    return isinstance(text, str) and bool(re.search(pattern, text))


def _without_empty_tables(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    pairs = ((key, _without_empty_tables(value)) for key, value in data.items())
    return {key: value for key, value in pairs if value != {}}
