"""What a tray icon's menu holds, whatever the desktop."""

from collections.abc import Callable, Coroutine, Sequence
from typing import Any, Protocol

from msgspec import Struct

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
