"""YazSes has no icon in the menu bar. macOS shows its own there while the microphone is open."""

from collections.abc import Awaitable, Callable

from yazses.desktop.menu import Menu
from yazses.wire import Status


async def show_in_tray(
    status: Callable[[], Status], changed: Callable[[], Awaitable[None]], menu: Menu
) -> None:
    pass
