"""The daemon's voice: load it, and play one sentence while the next is being made."""

import queue
import threading
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from anyio import from_thread, to_thread

from yazses.agents.voice import Voice
from yazses.config.schema import Tts
from yazses.desktop import speaker
from yazses.desktop.sound import Sound
from yazses.faults import Fault, YazsesError

WAITING = np.zeros(speaker.WRITE, np.float32)
"""This silence plays while a sentence is late, so that the stream can still be stopped."""


class VoicePlayer:
    def __init__(self, settings: Tts) -> None:
        self._settings = settings
        self._voice: Voice | None = None
        self._fixed: dict[str, list[Sound]] = {}
        self._in_use = threading.Lock()

    async def prepare(self, fixed: str) -> list[Sound]:
        """Load the voice, and return the sound of a fixed text, which is made only once."""

        def make() -> None:
            with self._in_use:
                self._voice = self._voice or Voice(self._settings)
                if fixed not in self._fixed:  # Another thread may have made it meanwhile.
                    self._fixed[fixed] = list(self._voice.speak(fixed))

        if not self._voice or fixed not in self._fixed:
            await to_thread.run_sync(make, abandon_on_cancel=True)
        return self._fixed[fixed]

    def unload(self) -> None:
        self._voice = None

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
                for sound in voice.speak(text):
                    if stop.is_set():
                        return
                    deliver(sound)
            deliver(None)
        except Exception as error:
            deliver(error)
