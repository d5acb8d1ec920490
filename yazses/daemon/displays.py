"""Run the tray icon and the overlay for as long as the settings want them."""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import TYPE_CHECKING, Any

import anyio

from yazses import system
from yazses.config.schema import Feedback
from yazses.daemon.methods import DictationMethods
from yazses.daemon.tray_menu import TrayMenu
from yazses.dictation.events import SettingsChanged

if TYPE_CHECKING:
    from yazses.daemon.main import Daemon

Show = Callable[[], Coroutine[Any, Any, None]]


async def show_displays(parts: "Daemon") -> None:
    status = DictationMethods(parts).current_status
    tray = partial(system.indicator.show_in_tray, status, parts.events.next, TrayMenu(parts))

    async def overlay() -> None:
        show_words = parts.config.settings.feedback.show_words
        await system.overlay_process.keep_running(show_words=show_words)

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(_follow, parts, lambda it: it.tray, tray)
        tasks.start_soon(_follow, parts, lambda it: it.overlay and [it.show_words], overlay)


async def _follow(parts: "Daemon", wish: Callable[[Feedback], object], show: Show) -> None:
    """Run `show` while `wish` is true of the settings, and afresh whenever it changes."""

    def current() -> object:
        return wish(parts.config.settings.feedback)

    while True:
        async with anyio.create_task_group() as tasks:
            if wished := current():
                tasks.start_soon(show)
            while current() == wished:
                await parts.events.next(SettingsChanged)
            tasks.cancel_scope.cancel()
