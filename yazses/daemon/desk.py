"""Keep a keyboard back end alive as displays come and go, and call it off the event loop."""

import asyncio
import logging
from collections.abc import Callable
from typing import TypeVar

import anyio
from anyio import to_thread

from yazses.config.schema import Settings
from yazses.core.actions import Target
from yazses.core.faults import Fault, YazsesError
from yazses.daemon.feedback import Feedback
from yazses.desktop.backends import adopt_session, open_keyboard
from yazses.desktop.keyboard import Input, Keyboard, OnInput

log = logging.getLogger(__name__)

T = TypeVar("T")

CHECK_EVERY_S = 1.5


class Desk:
    def __init__(self, settings: Settings, feedback: Feedback, on_input: OnInput) -> None:
        self._settings = settings
        self._feedback = feedback
        self._on_input = on_input
        self._keyboard: Keyboard | None = None
        self._one_call = anyio.CapacityLimiter(1)
        self._checking = anyio.Lock()

    async def call(self, action: Callable[[Keyboard], T]) -> T:
        if not (keyboard := self._keyboard):
            raise YazsesError(self._feedback.missing.get("keyboard", Fault.NO_DISPLAY))
        try:
            return await to_thread.run_sync(action, keyboard, limiter=self._one_call)
        except YazsesError:
            raise
        except Exception as error:  # Each back end's library has errors of its own.
            raise YazsesError(Fault.TYPING_FAILED, f"{error!r}.") from error

    async def focus(self) -> Target:
        return await self.call(lambda keyboard: keyboard.focus())

    async def attach(self, environment: dict[str, str]) -> None:
        """Try another session's display, unless the present one works."""
        await self.check()
        if not self._keyboard:
            adopt_session(environment)
            await self.check()

    async def run(self) -> None:
        try:
            while True:
                await anyio.sleep(CHECK_EVERY_S)
                await self.check()
        finally:
            with anyio.move_on_after(1, shield=True):
                await self._disconnect()

    async def check(self) -> None:
        async with self._checking:
            if self._keyboard:
                try:
                    await self.call(lambda keyboard: keyboard.maintain())
                except YazsesError as error:
                    log.warning("lost the keyboard: %s", error.detail)
                    await self._disconnect()
                    self._on_input(Input.HOTKEY_UP)  # No release can arrive any more.
                    self._on_input(Input.OTHER)
            if not self._keyboard:
                await self._connect()

    async def _connect(self) -> None:
        loop = asyncio.get_running_loop()

        def on_input(happened: Input) -> None:
            loop.call_soon_threadsafe(self._on_input, happened)

        try:
            self._keyboard = await to_thread.run_sync(open_keyboard, self._settings, on_input)
        except YazsesError as error:
            self._feedback.lacks("keyboard", error)
        except Exception as error:  # A display that dies while we connect.
            self._feedback.lacks("keyboard", YazsesError(Fault.NO_DISPLAY, f"{error!r}."))
        else:
            self._feedback.has("keyboard")

    async def _disconnect(self) -> None:
        keyboard, self._keyboard = self._keyboard, None
        if keyboard:
            await to_thread.run_sync(keyboard.close, limiter=self._one_call, abandon_on_cancel=True)
