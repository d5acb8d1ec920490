"""Keep the tray icon in step with the microphone, and carry out the clicks on its menu."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

import anyio

from yazses.desktop.menu import Action, Item, Menu, badge_of
from yazses.desktop.windows import notifications
from yazses.desktop.windows.tray import Tray
from yazses.wire import Status


async def show_in_tray(
    status: Callable[[], Status], changed: Callable[[], Awaitable[None]], menu: Menu
) -> None:
    loop = asyncio.get_running_loop()

    async def fresh_items() -> list[Item]:
        await menu.refresh()
        return menu.items()

    def items() -> list[Item]:
        return asyncio.run_coroutine_threadsafe(fresh_items(), loop).result()

    def act(action: Action) -> None:
        loop.call_soon_threadsafe(tasks.start_soon, action)

    async with anyio.create_task_group() as tasks:
        with contextlib.closing(Tray(items, act)) as tray, notifications.through(tray):
            while True:
                tray.show(*badge_of(status()))
                await changed()
