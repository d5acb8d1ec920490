"""What a tray icon shows and its menu holds, whatever the desktop."""

from collections.abc import Callable, Coroutine, Sequence
from typing import Any, Literal, Protocol

from msgspec import Struct

from yazses.wire import Status

Badge = Literal["open", "paused", "lacking", "closed"]
Action = Callable[[], Coroutine[Any, Any, None]]


class Item(Struct, frozen=True):
    """With no label it is a separator, and with neither an action nor children it is greyed."""

    key: str
    """This names what the item does, so that a click on an outdated menu does nothing else."""
    label: str = ""
    action: Action | None = None
    is_chosen: bool | None = None
    """This is None unless the item is one of several to choose from."""
    children: Sequence["Item"] = ()


class Menu(Protocol):
    def items(self) -> list[Item]: ...

    async def refresh(self) -> None:
        """Look for what is costly to list. This is called when the menu is about to open."""


def badge_of(status: Status) -> tuple[Badge, str]:
    """Return which icon to show, and its tooltip."""
    if status.microphone_open:
        until = " until you stop it" * (status.mode in ("toggle", "continuous"))
        return "open", f"The microphone is open{until}"
    if status.paused:
        return "paused", "Dictation is paused"
    if status.missing:
        return "lacking", status.missing[0].message
    return "closed", "The microphone is closed"
