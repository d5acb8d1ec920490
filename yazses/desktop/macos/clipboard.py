"""Borrow the clipboard for one paste, and put back what was on it."""

import contextlib
from collections.abc import Iterator
from typing import Any

import AppKit

UNLISTED = ("org.nspasteboard.TransientType", "org.nspasteboard.ConcealedType")
"""Clipboard managers agree to pass over an item that has these types."""


@contextlib.contextmanager
def lent(text: str) -> Iterator[None]:
    board = AppKit.NSPasteboard.generalPasteboard()
    before = [
        {kind: item.dataForType_(kind) for kind in item.types()}
        for item in board.pasteboardItems() or ()
    ]
    words = {AppKit.NSPasteboardTypeString: text.encode(), **dict.fromkeys(UNLISTED, b"")}
    ours = _replace(board, [words])
    try:
        yield
    finally:
        if board.changeCount() == ours:  # If the user has copied something meanwhile, that stays.
            _replace(board, before)


def _replace(board: Any, contents: list[dict[str, Any]]) -> int:
    """The option keeps it from the user's other devices."""
    count = board.prepareForNewContentsWithOptions_(AppKit.NSPasteboardContentsCurrentHostOnly)
    items = [AppKit.NSPasteboardItem.alloc().init() for _ in contents]
    for item, content in zip(items, contents, strict=True):
        for kind, data in content.items():
            if data is not None:
                item.setData_forType_(data, kind)
    board.writeObjects_(items)
    return int(count)
