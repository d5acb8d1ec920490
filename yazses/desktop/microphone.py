"""The microphone, in whatever format it has."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from yazses.core.faults import Fault
from yazses.desktop import portaudio

Block = NDArray[np.float32]
"""Samples as [channel, time]."""

PREFERRED_RATE = 16_000
BLOCK_S = 0.016
MOST_REAL_CHANNELS = 24
"""A device that claims more is a sound server, and does its own mixing."""


class Microphone:
    def __init__(self, device: str) -> None:
        self._device = int(device) if device.isdecimal() else device or None
        self._stream: Any = None

    def check(self) -> None:
        """Raise unless the device could be opened now. Nothing is recorded."""
        portaudio.attempt(self._format, Fault.NO_MICROPHONE)

    def open(self, on_block: Callable[[Block | None], None]) -> int:
        """Return the sample rate. `on_block` runs on another thread, and gets None at the end."""

        def make(sounddevice: ModuleType) -> Any:
            wanted = self._format(sounddevice)
            return sounddevice.InputStream(
                **wanted,
                blocksize=round(wanted["samplerate"] * BLOCK_S),
                latency=0.1,  # The size of the buffer, which rides out a busy moment; not a delay.
                callback=lambda samples, *_: on_block(samples.T.copy()),
                finished_callback=lambda: on_block(None),
            )

        self._stream = portaudio.open_stream(make, Fault.NO_MICROPHONE)
        return int(self._stream.samplerate)

    def close(self) -> None:
        portaudio.close_stream(self._stream)

    def _format(self, sounddevice: ModuleType) -> dict[str, Any]:
        info = sounddevice.query_devices(self._device, "input")
        channels = info["max_input_channels"]
        wanted = {
            "device": info["index"],
            "channels": channels if channels <= MOST_REAL_CHANNELS else 1,
            "samplerate": PREFERRED_RATE,
        }
        try:
            sounddevice.check_input_settings(**wanted)
        except sounddevice.PortAudioError:
            wanted["samplerate"] = info["default_samplerate"]
            sounddevice.check_input_settings(**wanted)
        return wanted
