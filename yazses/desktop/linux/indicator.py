"""Keep the tray icon in step with the microphone."""

import logging
from collections.abc import Awaitable, Callable, Iterable

import anyio
from jeepney import Message
from jeepney.io.asyncio import DBusConnection, open_dbus_connection

from yazses.desktop.linux import bus
from yazses.desktop.linux.tray import Look, Tray
from yazses.wire import Status

log = logging.getLogger(__name__)

RETRY_S = 10

Changed = Callable[[], Awaitable[None]]


async def show_in_tray(status: Callable[[], Status], changed: Changed) -> None:
    while True:
        try:
            async with await open_dbus_connection(bus.address()) as connection:
                await _serve(connection, status, changed)
        except Exception as error:  # Dictation must go on even if the icon fails.
            log.debug("no tray: %r", error)
        await anyio.sleep(RETRY_S)


async def _serve(
    connection: DBusConnection, status: Callable[[], Status], changed: Changed
) -> None:
    tray = Tray(_look(status()))

    async def send(messages: Iterable[Message]) -> None:
        for message in messages:
            await connection.send(message)

    async def answer() -> None:
        while True:
            await send(tray.answer(await connection.receive()))

    await send(tray.greet())
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(answer)
        while True:
            if messages := tray.show(_look(status())):
                await send(messages)
            else:
                await changed()


def _look(status: Status) -> Look:
    if status.microphone_open:
        return Look("media-record", "The microphone is open", urgent=True)
    if status.missing:
        return Look("dialog-warning", status.missing[0].message)
    return Look("audio-input-microphone", "The microphone is closed")
