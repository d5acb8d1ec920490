"""Keep the tray icon in step with the microphone."""

import logging
from collections.abc import Iterable

import anyio
from jeepney import Message
from jeepney.io.asyncio import DBusConnection, open_dbus_connection

from yazses.daemon.coordinator import Coordinator
from yazses.desktop import bus
from yazses.desktop.tray import Look, Tray

log = logging.getLogger(__name__)

RETRY_S = 10


async def show_in_tray(parts: Coordinator) -> None:
    while True:
        try:
            async with await open_dbus_connection(bus.address()) as connection:
                await _serve(connection, parts)
        except Exception as error:  # No icon is no reason to stop dictation.
            log.debug("no tray: %r", error)
        await anyio.sleep(RETRY_S)


async def _serve(connection: DBusConnection, parts: Coordinator) -> None:
    tray = Tray(_look(parts))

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
            if messages := tray.show(_look(parts)):
                await send(messages)
            else:
                await parts.feedback.changes.next()


def _look(parts: Coordinator) -> Look:
    if parts.capture.is_open:
        return Look("media-record", "The microphone is open", urgent=True)
    if missing := list(parts.feedback.missing.values()):
        return Look("dialog-warning", missing[0].value)
    return Look("audio-input-microphone", "The microphone is closed")
