"""Keep the music paused while the user dictates or is asked something."""

import anyio
from anyio import to_thread

from yazses import system
from yazses.config.current import Configuration
from yazses.dictation import states as mic
from yazses.dictation.events import Events, StateChanged

RESUME_AFTER_S = 0.5
"""The clip goes on for a moment after the release, and another hold may follow at once."""


class Music:
    def __init__(self, config: Configuration, events: Events) -> None:
        self._config, self._events, self._wants_quiet = config, events, False
        events.subscribe(StateChanged, self._on_state)

    async def run(self) -> None:
        while True:
            await self._events.until(StateChanged, lambda: self._wants_quiet)
            paused = await to_thread.run_sync(system.players.pause)
            try:
                while True:
                    await self._events.until(StateChanged, lambda: not self._wants_quiet)
                    await anyio.sleep(RESUME_AFTER_S)
                    if not self._wants_quiet:
                        break
            finally:
                with anyio.CancelScope(shield=True):  # A daemon that stops gives it back too.
                    await to_thread.run_sync(system.players.resume, paused)

    def _on_state(self, changed: StateChanged) -> None:
        """A press that may still be a shortcut, such as Right Ctrl+C, pauses nothing."""
        match changed.state:
            case mic.Holding(meant=True) | mic.Speaking(question=True) | mic.Listening():
                self._wants_quiet = self._config.settings.audio.pause_music
            case _:
                self._wants_quiet = False
