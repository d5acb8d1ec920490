"""Keep the hotkey and the keyboard alive as desktops come and go."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

import anyio

from yazses.config.schema import Settings
from yazses.core.actions import LOCK_SCREEN, Target
from yazses.core.faults import Fault, YazsesError
from yazses.daemon.feedback import Feedback
from yazses.daemon.link import Link
from yazses.desktop import backends
from yazses.desktop.keyboard import Input, Keyboard, OnInput, Paused
from yazses.desktop.watcher import UserKeys, Watcher

T = TypeVar("T")


class Desk:
    def __init__(self, settings: Settings, feedback: Feedback, on_input: OnInput) -> None:
        self._settings = settings
        self._feedback = feedback
        self._on_input = on_input
        self._loop = asyncio.get_running_loop()
        self._user = UserKeys()
        self._keyboard: Link[Keyboard] = Link(
            "keyboard", Fault.NO_TYPING_BACKEND, self._open_keyboard, self._on_keyboard, feedback
        )
        self._watcher: Link[Watcher] = Link(
            "hotkey",
            Fault.NO_HOTKEY_BACKEND,
            self._open_watcher,
            self._on_watcher,
            feedback,
            after_look=self._report_shortcut,
        )
        self._follows_systemd = not backends.has_display()
        self.has_words: Callable[[], bool] = lambda: True
        """Whether a dictation is under way. Nothing else may ask for a paused keyboard."""

    @property
    def hotkey(self) -> str:
        """The key to hold, which the portal may have let the user choose."""
        if self._settings.hotkey.backend == "none":
            return "none"
        if watcher := self._user.watcher:
            return watcher.hotkey or "none"
        return self._settings.hotkey.key

    async def call(self, action: Callable[[Keyboard], T]) -> T:
        return await self._keyboard.call(action)

    async def focus(self) -> Target:
        """Every dictation asks this first, so this is where a paused keyboard comes back."""
        try:
            return await self.call(lambda keyboard: keyboard.focus())
        except Paused:
            if not self.has_words():
                raise
        await self._keyboard.resume()
        if self._keyboard.paused_by is Fault.SCREEN_LOCKED:
            return LOCK_SCREEN
        return await self.call(lambda keyboard: keyboard.focus())

    async def attach(self, environment: dict[str, str]) -> None:
        """Try another session's display, unless the present one works."""
        await self.check()
        if not self._keyboard.backend or not backends.has_display():
            self._follows_systemd &= not any(map(environment.get, backends.DISPLAYS))
            backends.adopt_session(environment)
            await self.check()

    async def run(self) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._keyboard.run)
            tasks.start_soon(self._watcher.run)

    async def check(self) -> None:
        """Needs `run`. The keyboard goes first, as it finds the session."""
        await self._keyboard.check()
        await self._watcher.check()

    def _report(self, happened: Input) -> None:
        self._loop.call_soon_threadsafe(self._on_input, happened)

    def _open_keyboard(self) -> Keyboard:
        if self._follows_systemd:
            backends.find_session()
        return backends.open_keyboard(self._settings, self._report, self._user)

    def _open_watcher(self) -> Watcher | None:
        settings = self._settings
        if backends.keyboard_sees_hotkey(settings) or not backends.hotkey_backends(settings):
            return None
        return backends.open_watcher(settings, self._report)

    def _on_keyboard(self, keyboard: Keyboard | None) -> None:
        if not keyboard:
            self._lose_sight()
        self._share_sight()

    def _on_watcher(self, watcher: Watcher | None) -> None:
        self._user.watcher = watcher
        if not watcher:
            self._lose_sight()
        self._share_sight()

    def _report_shortcut(self) -> None:
        """The user may give or take the portal's key at any time, in the desktop's settings."""
        if self._user.watcher and not self._user.watcher.hotkey:
            self._feedback.lacks("shortcut", YazsesError(Fault.NO_SHORTCUT))
        else:
            self._feedback.has("shortcut")

    def _lose_sight(self) -> None:
        """No release can arrive any more, and the user may type unseen."""
        for happened in (Input.HOTKEY_UP, Input.COMMAND_KEY_UP, Input.OTHER):
            self._on_input(happened)

    def _share_sight(self) -> None:
        if keyboard := self._keyboard.backend:
            watched = bool(self._user.watcher and self._user.watcher.sees_keys)
            keyboard.sees_keys = watched or backends.keyboard_sees_hotkey(self._settings)
