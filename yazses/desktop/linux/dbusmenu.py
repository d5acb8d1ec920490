"""A menu in the terms of `com.canonical.dbusmenu`, which tray icons use."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from yazses.desktop.menu import Item

Properties = dict[str, tuple[str, Any]]
ROOT = 0


class Layout:
    def __init__(self) -> None:
        self.revision = 0
        self._numbers = count(ROOT + 1)
        self._ids = {"": ROOT}
        self._items = {ROOT: Item("")}
        self._shown: object = None

    def update(self, items: Sequence[Item]) -> bool:
        """Return whether the menu looks different. An id is never given to another item."""
        every = list(_descend(Item("", children=items)))
        ids = {it.key: self._ids.get(it.key) for it in every}
        self._ids = {key: next(self._numbers) if id is None else id for key, id in ids.items()}
        self._items = {self._ids[it.key]: it for it in every}
        before, self._shown = self._shown, self.tree(ROOT, -1)
        self.revision += self._shown != before
        return self._shown != before

    def item(self, id: int) -> Item | None:
        return self._items.get(id)

    def tree(self, id: int, depth: int) -> tuple[int, Properties, list[Any]]:
        """A negative `depth` has no limit."""
        item = self._items.get(id, Item(""))
        below = (self.tree(self._ids[it.key], depth - 1) for it in item.children if depth)
        return id, _properties(item), [("(ia{sv}av)", each) for each in below]

    def properties(self, ids: Sequence[int]) -> list[tuple[int, Properties]]:
        return [(id, _properties(it)) for id, it in self._items.items() if id in ids or not ids]


def _descend(item: Item) -> Iterator[Item]:
    yield item
    for child in item.children:
        yield from _descend(child)


def _properties(item: Item) -> Properties:
    if not item.label and not item.children:
        return {"type": ("s", "separator")}
    found: Properties = {
        "label": ("s", item.label.replace("_", "__")),  # A single one would mark an access key.
        "enabled": ("b", bool(item.action or item.children)),
    }
    if item.children:
        found["children-display"] = "s", "submenu"
    if item.is_chosen is not None:
        found |= {"toggle-type": ("s", "radio"), "toggle-state": ("i", int(item.is_chosen))}
    return found
