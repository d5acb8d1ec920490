"""Play sound on the default output."""

import threading
from collections.abc import Iterable
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from yazses.core.faults import Fault, YazsesError
from yazses.desktop import portaudio

Sound = NDArray[np.float32]

RATE = 24_000
BUFFER_S = 0.06
WRITE = RATE // 50


def play(sounds: Iterable[Sound], stop: threading.Event | None = None) -> None:
    """Return when every sound has been heard, or soon after `stop` is set."""
    stream = portaudio.open_stream(_output, Fault.NO_SPEAKER)
    try:
        for sound in sounds:
            _write(stream, sound, stop)
        # Closing drops what is still buffered, so that must be silence.
        _write(stream, np.zeros(round(RATE * (stream.latency + BUFFER_S)), np.float32), stop)
    finally:
        portaudio.close_stream(stream)


def _output(sounddevice: ModuleType) -> Any:
    try:
        return sounddevice.OutputStream(RATE, channels=1, latency=BUFFER_S)
    except sounddevice.PortAudioError:  # A bare sound card, with nothing to convert the rate.
        return sounddevice.OutputStream(channels=1, latency=BUFFER_S)


def _write(stream: Any, sound: Sound, stop: threading.Event | None) -> None:
    from sounddevice import PortAudioError

    if stream.samplerate != RATE and len(sound):
        times = np.arange(0, len(sound), RATE / stream.samplerate)
        sound = np.interp(times, np.arange(len(sound)), sound).astype(np.float32)
    for start in range(0, len(sound), WRITE):
        if stop and stop.is_set():
            return
        try:
            stream.write(sound[start : start + WRITE])
        except PortAudioError as error:
            raise YazsesError(Fault.NO_SPEAKER, f"{error}.") from error
