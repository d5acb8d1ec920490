"""Shared access to PortAudio, which lists devices once and never notices that they changed."""

import threading
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar

from yazses.core.faults import Fault, YazsesError

T = TypeVar("T")

_lock = threading.Lock()
_streams: set[Any] = set()


def attempt(action: Callable[[ModuleType], T], fault: Fault) -> T:
    """Run `action` on the `sounddevice` module; if it fails, list the devices anew and retry."""
    with _lock:
        return _attempt(action, fault)


def open_stream(make: Callable[[ModuleType], Any], fault: Fault) -> Any:
    def start(sounddevice: ModuleType) -> Any:
        stream = make(sounddevice)
        try:
            stream.start()
        except sounddevice.PortAudioError:
            stream.close()
            raise
        return stream

    with _lock:
        _streams.add(stream := _attempt(start, fault))
    return stream


def close_stream(stream: Any) -> None:
    with _lock:
        stream.abort()
        stream.close()
        _streams.discard(stream)


def _attempt(action: Callable[[ModuleType], T], fault: Fault) -> T:
    try:
        import sounddevice
    except OSError as error:
        raise YazsesError(Fault.NO_PORTAUDIO) from error
    except Exception as error:  # PortAudio starts at import; its error class is not yet ours.
        raise YazsesError(fault, f"{error}.") from error
    try:
        try:
            return action(sounddevice)
        except (sounddevice.PortAudioError, ValueError):
            if _streams:  # A restart would free them under their users.
                raise
        if sounddevice._initialized:
            sounddevice._terminate()
        sounddevice._initialize()
        return action(sounddevice)
    except (sounddevice.PortAudioError, ValueError) as error:
        raise YazsesError(fault, f"{error}.") from error
