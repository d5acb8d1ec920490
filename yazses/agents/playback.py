"""The daemon's voice: load it, and play one sentence while the next is being made."""

import queue
import threading
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from anyio import from_thread, to_thread

from yazses import system
from yazses.agents.voice import Voice
from yazses.config.current import Configuration
from yazses.desktop import speaker
from yazses.desktop.sound import Sound
from yazses.faults import Fault, YazsesError

WAITING = np.zeros(speaker.WRITE, np.float32)
"""This silence plays while a sentence is late, so that the stream can still be stopped."""
MOST_FIXED = 32


class VoicePlayer:
    def __init__(self, config: Configuration) -> None:
        self._config, self._settings = config, config.settings.tts
        self.is_wanted = False
        """Whether agents are at work, and so may have something to announce."""
        self._voice: Voice | None = None
        self._fixed: dict[str, list[Sound]] = {}
        self._in_use = threading.Lock()

    async def prepare(self, fixed: str) -> list[Sound]:
        """Load the voice, and return the sound of a fixed text, which is made only once."""
        settings = self._config.settings.tts

        def make() -> list[Sound]:
            with self._in_use:
                if not self._voice or settings != self._settings:
                    self._voice, self._settings, self._fixed = Voice(settings), settings, {}
                if fixed not in self._fixed:  # Another thread may have made it meanwhile.
                    sounds = list(self._voice.speak(fixed))
                    self._fixed = dict([*self._fixed.items(), (fixed, sounds)][-MOST_FIXED:])
                return self._fixed[fixed]

        if self._voice and settings == self._settings and fixed in self._fixed:
            return self._fixed[fixed]
        return await to_thread.run_sync(make, abandon_on_cancel=True)

    def unload_if_unwanted(self) -> None:
        if self._voice and not self.is_wanted and not self._config.settings.mcp.ask_human:
            self._voice = None
            system.memory.return_free_memory()

    async def speak(
        self,
        first: Sequence[Sound],
        text: str,
        stop: threading.Event,
        on_sound: Callable[[], None],
    ) -> None:
        """Play `first`, then `text`, until `stop`. `on_sound` is called as the sound begins."""
        made: queue.SimpleQueue[Sound | Exception | None] = queue.SimpleQueue()

        def sounds() -> Iterator[Sound]:
            from_thread.run_sync(lambda: None if stop.is_set() else on_sound())
            yield from first
            while not stop.is_set():
                if (sound := WAITING if made.empty() else made.get()) is None:
                    return
                if isinstance(sound, Exception):
                    raise YazsesError(Fault.VOICE_FAILED, f"{type(sound).__name__}.") from sound
                yield sound

        threading.Thread(
            target=self._make, args=[self._voice, text, made.put, stop], daemon=True
        ).start()
        try:
            await to_thread.run_sync(speaker.play, sounds(), stop, abandon_on_cancel=True)
        finally:
            stop.set()

    def _make(
        self,
        voice: Voice,
        text: str,
        deliver: Callable[[Sound | Exception | None], None],
        stop: threading.Event,
    ) -> None:
        try:
            with self._in_use:
                for sound in voice.speak(text) if text else ():
                    if stop.is_set():
                        return
                    deliver(sound)
            deliver(None)
        except Exception as error:
            deliver(error)
