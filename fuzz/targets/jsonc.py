"""Any text, as a host's settings. What can be read takes an entry, and loses only that again."""

import re

from yazses.hosts import entries, jsonc
from yazses.hosts.entries import JSON, Entry

ENTRIES = Entry(("a", "b"), {"c": [1]}), Entry(("b", "a"), "ours", among="^ours$")


def check(data):
    text, entry = data.decode(errors="ignore"), ENTRIES[len(data) % 2]
    try:
        before = jsonc.loads(text)
        entries.lookup(before, entries.place(before, entry))
    except (ValueError, RecursionError):
        return
    added = entries.added(JSON, text, entry)
    after = jsonc.loads(added)
    assert entries.lookup(after, entries.place(after, entry)) == entry.value
    assert entries.added(JSON, added, entry) == added
    removed = entries.removed(JSON, added, entry, before)
    assert repr(jsonc.loads(removed)) == repr(before)
    if entries.lookup(before, entries.place(before, entry)) is entries.ABSENT:
        assert re.sub(r"[\s,{}]", "", removed) == re.sub(r"[\s,{}]", "", text)
