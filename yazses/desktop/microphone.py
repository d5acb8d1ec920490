"""The microphone that the settings name, on whichever sound system is running."""

import contextlib
import threading
from collections.abc import Callable
from typing import TypeVar

from yazses.desktop import portaudio
from yazses.desktop.sound import TIMEOUT_S, Block, Input, Source
from yazses.desktop.sound_choice import find_microphone, sound_system
from yazses.faults import Fault, YazsesError

T = TypeVar("T")
OnBlock = Callable[[Block | None], None]


def microphones() -> list[Source]:
    return [each for each in _attempt(lambda: sound_system().sources()) if not each.is_monitor]


class Microphone:
    def __init__(self, device: str) -> None:
        self.device = device
        self._open_id = ""
        self._closing = threading.Event()
        self._reader: threading.Thread | None = None

    def check(self) -> Source:
        """The source that would be opened now. Nothing is recorded."""
        return _attempt(lambda: find_microphone(self.device)[1])

    def open(self, on_block: OnBlock) -> int:
        """Return the sample rate. `on_block` runs on another thread, and gets None at the end."""
        recording = _attempt(self._record)
        self._closing = threading.Event()
        arguments = recording, on_block, self._closing
        self._reader = threading.Thread(target=_read, args=arguments, name="mic", daemon=True)
        self._reader.start()
        return recording.rate

    def is_superseded(self) -> bool:
        """Whether another microphone has become the chosen one since this was opened."""
        with contextlib.suppress(YazsesError):
            return self.check().id != self._open_id
        return False

    def close(self) -> None:
        self._closing.set()
        if self._reader:
            self._reader.join(TIMEOUT_S)  # A card that never closes must not stop the next hold.

    def _record(self) -> Input:
        system, source = find_microphone(self.device)
        self._open_id = source.id
        return system.InputStream(source)


def _read(recording: Input, on_block: OnBlock, closing: threading.Event) -> None:
    with contextlib.closing(recording):
        try:
            while not closing.is_set():
                if (block := recording.read()).size:
                    on_block(block)
        except OSError:
            on_block(None)


def _attempt(action: Callable[[], T]) -> T:
    try:
        return portaudio.with_rescan(action)
    except OSError as error:
        raise YazsesError(Fault.NO_MICROPHONE, f"{error}.") from error
