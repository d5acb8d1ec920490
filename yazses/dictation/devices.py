"""Keep the hotkey and the keyboard alive as desktops come and go."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

import anyio

from yazses import system
from yazses.actions import LOCK_SCREEN, Target
from yazses.config.current import Configuration
from yazses.config.schema import Settings
from yazses.desktop.keyboard import Input, Keyboard, Paused
from yazses.desktop.watcher import UserKeys, Watcher
from yazses.dictation.events import Events
from yazses.dictation.feedback import Feedback
from yazses.dictation.reconnector import Reconnector
from yazses.faults import Fault, YazsesError

T = TypeVar("T")


class Devices:
    def __init__(self, config: Configuration, events: Events, feedback: Feedback) -> None:
        self._config, self._events, self._feedback = config, events, feedback
        self._loop = asyncio.get_running_loop()
        self._user = UserKeys()
        self._keyboard: Reconnector[Keyboard] = Reconnector(
            "keyboard", Fault.NO_TYPING_BACKEND, self._open_keyboard, self._on_change, feedback
        )
        self._watcher: Reconnector[Watcher] = Reconnector(
            "hotkey",
            Fault.NO_HOTKEY_BACKEND,
            self._open_watcher,
            self._on_watcher,
            feedback,
            after_look=self._report_shortcut,
        )
        self.in_force = config.settings
        """The settings with which the hotkey and the keyboard were opened."""
        self._follows_systemd = not system.backends.has_display()
        self.has_words: Callable[[], bool] = lambda: True
        """Whether a dictation is under way. Only a dictation may ask for a paused keyboard back."""

    @property
    def hotkey(self) -> str:
        """The key to hold, which the portal may have let the user choose."""
        if self.in_force.hotkey.backend == "none":
            return "none"
        if watcher := self._user.watcher:
            return watcher.hotkey or "none"
        return self.in_force.hotkey.key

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
        if not self._keyboard.backend or not system.backends.has_display():
            self._follows_systemd &= not any(map(environment.get, system.backends.DISPLAYS))
            system.backends.adopt_session(environment)
            await self.check()

    async def follow_settings(self, new: Settings) -> None:
        """Reopen only what has changed, as a portal may ask for permission each time."""
        backends, old = system.backends, self.in_force
        if backends.keyboard_depends_on(old) != backends.keyboard_depends_on(new):
            await self._keyboard.reopen()
        if backends.watcher_depends_on(old) != backends.watcher_depends_on(new):
            await self._watcher.reopen()
        self.in_force = new

    async def run(self) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._keyboard.run)
            tasks.start_soon(self._watcher.run)

    async def check(self) -> None:
        """`run` must be running. The keyboard is checked first, as it finds the session."""
        await self._keyboard.check()
        await self._watcher.check()

    def _report(self, happened: Input) -> None:
        self._loop.call_soon_threadsafe(self._events.publish, happened)

    def _open_keyboard(self) -> Keyboard:
        if self._follows_systemd:
            system.backends.find_session()
        return system.backends.open_keyboard(self._config.settings, self._report, self._user)

    def _open_watcher(self) -> Watcher | None:
        settings, backends = self._config.settings, system.backends
        if backends.keyboard_sees_hotkey(settings) or not backends.hotkey_backends(settings):
            return None
        return backends.open_watcher(settings, self._report)

    def _on_change(self, backend: Keyboard | Watcher | None) -> None:
        if not backend:  # No release can arrive any more, and the user may type unseen.
            for happened in (Input.HOTKEY_UP, Input.COMMAND_KEY_UP, Input.OTHER):
                self._events.publish(happened)
        if keyboard := self._keyboard.backend:
            watched = bool(self._user.watcher and self._user.watcher.sees_keys)
            sees_hotkey = system.backends.keyboard_sees_hotkey(self._config.settings)
            keyboard.sees_keys = watched or sees_hotkey

    def _on_watcher(self, watcher: Watcher | None) -> None:
        self._user.watcher = watcher
        self._on_change(watcher)

    def _report_shortcut(self) -> None:
        """The user may give or take the portal's key at any time, in the desktop's settings."""
        if self._user.watcher and not self._user.watcher.hotkey:
            self._feedback.lacks("shortcut", YazsesError(Fault.NO_SHORTCUT))
        else:
            self._feedback.has("shortcut")
