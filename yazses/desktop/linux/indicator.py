"""Keep the tray icon in step with the microphone, and carry out the clicks on its menu."""

import logging
from collections.abc import Awaitable, Callable, Iterable

import anyio
from jeepney import Message
from jeepney.io.asyncio import DBusConnection, open_dbus_connection

from yazses.desktop.linux import bus
from yazses.desktop.linux.tray import Look, Tray
from yazses.desktop.menu import Menu, badge_of
from yazses.wire import Status

log = logging.getLogger(__name__)

RETRY_S = 10
ICONS = {
    "open": "media-record",
    "paused": "media-playback-pause",
    "lacking": "dialog-warning",
    "closed": "audio-input-microphone",
}

Changed = Callable[[], Awaitable[None]]


async def show_in_tray(status: Callable[[], Status], changed: Changed, menu: Menu) -> None:
    while True:
        try:
            async with await open_dbus_connection(bus.address()) as connection:
                await _serve(connection, status, changed, menu)
        except Exception as error:  # Dictation must go on even if the icon fails.
            log.debug("no tray: %r", error)
        await anyio.sleep(RETRY_S)


async def _serve(
    connection: DBusConnection, status: Callable[[], Status], changed: Changed, menu: Menu
) -> None:
    tray = Tray(_look(status()), menu.items(), lambda action: tasks.start_soon(action))

    async def send(messages: Iterable[Message]) -> None:
        for message in messages:
            await connection.send(message)

    async def answer() -> None:
        while True:
            message = await connection.receive()
            if tray.is_opening(message):
                await menu.refresh()
            await send(tray.show(_look(status()), menu.items()))
            await send(tray.answer(message))

    await send(tray.greet())
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(answer)
        while True:
            if messages := tray.show(_look(status()), menu.items()):
                await send(messages)
            else:
                await changed()


def _look(status: Status) -> Look:
    badge, tip = badge_of(status)
    return Look(ICONS[badge], tip, urgent=badge == "open")
