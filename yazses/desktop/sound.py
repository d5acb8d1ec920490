"""What the microphone and the speaker need from a sound system."""

from typing import Protocol

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Block = NDArray[np.float32]
"""Recorded samples, as [channel, time]."""
Sound = NDArray[np.float32]
"""Mono samples to play."""

RECORDING_RATE = 16_000
PLAYBACK_RATE = 24_000
BLOCK_S = 0.016
PLAYBACK_BUFFER_S = 0.06
READ_WAIT_S = 0.05
TIMEOUT_S = 4
"""A Bluetooth headset can take three seconds to wake."""


class Source(Struct, frozen=True):
    """Something that can be recorded."""

    id: str
    name: str
    """This is the name that the desktop's sound settings show."""
    port: str = ""
    """The socket or built-in microphone in use, which GNOME shows before the name."""
    is_default: bool = False
    is_monitor: bool = False
    """Whether it gives what the speakers play, rather than what a microphone hears."""

    @property
    def label(self) -> str:
        return f"{self.port} – {self.name}" if self.port else self.name


class Input(Protocol):
    """A stream that records. It ends when its source goes away, and is never moved to another."""

    rate: int

    def read(self) -> Block:
        """Wait `READ_WAIT_S` at most for new samples. Raises once the recording has ended."""

    def close(self) -> None: ...


class Output(Protocol):
    def write(self, sound: Sound) -> None:
        """Return once the sound fits in the buffer."""

    def drain(self) -> None:
        """Return once all that was written has been heard."""

    def close(self) -> None: ...


class SoundSystem(Protocol):
    """Each sound system is a module. It raises `OSError`, and keeps no state between calls."""

    def sources(self) -> list[Source]: ...

    def InputStream(self, source: Source) -> Input: ...

    def OutputStream(self) -> Output: ...


class SoundServer(SoundSystem, Protocol):
    def answers(self) -> bool: ...
