"""Sound straight to and from a card, through PortAudio.

It is kept away from sound servers: it cannot tell a microphone from the speakers' monitor, and
may never return from closing a stream whose server has stopped.
"""

import contextlib
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, TypeVar

import numpy as np

from yazses import system
from yazses.desktop import sound
from yazses.desktop.sound import PLAYBACK_BUFFER_S, PLAYBACK_RATE, Block, Sound, Source
from yazses.faults import Fault, YazsesError

T = TypeVar("T")

SERVER_PLUGINS = ("pulse", "pipewire")
"""ALSA's devices that lead to a sound server."""
MOST_REAL_CHANNELS = 24
"""A device that claims more does its own mixing."""

_lock = threading.Lock()
_streams: set[Any] = set()


def sources() -> list[Source]:
    with _library() as sounddevice:
        chosen = system.sound.DEFAULT_CARD
        default = sounddevice.default.device[0] if chosen is None else chosen
        cards = _cards(sounddevice).items()
        return [Source(name, name, is_default=card["index"] == default) for name, card in cards]


def name_of(number: int) -> str:
    with _library() as sounddevice:
        return str(sounddevice.query_devices(number, "input")["name"])


def with_rescan(action: Callable[[], T]) -> T:
    """PortAudio lists the cards only as it starts. If `action` fails, restart it and try again."""
    try:
        return action()
    except (OSError, YazsesError):
        if "sounddevice" not in sys.modules:
            raise
        with _library() as sounddevice:
            if _streams:  # A restart would free the streams that are in use.
                raise
            if sounddevice._initialized:
                sounddevice._terminate()
            sounddevice._initialize()
    return action()


class Stream:
    def _start(self, stream: Any) -> None:
        try:
            stream.start()
        except Exception:
            stream.close()
            raise
        self._stream, self.rate = stream, int(stream.samplerate)
        _streams.add(stream)

    def close(self) -> None:
        self._stream.close()  # No lock is held, so a card that hangs holds up no other.
        _streams.discard(self._stream)


class InputStream(Stream):
    def __init__(self, source: Source) -> None:
        self._blocks: queue.SimpleQueue[Block | None] = queue.SimpleQueue()
        with _library() as sounddevice:
            shape = _recording_shape(sounddevice, source)
            stream = sounddevice.InputStream(
                **shape,
                blocksize=round(shape["samplerate"] * sound.BLOCK_S),
                latency=0.1,  # This sizes the buffer for busy moments. It adds no delay.
                callback=lambda samples, *_: self._blocks.put(samples.T.copy()),
                finished_callback=lambda: self._blocks.put(None),
            )
            self._start(stream)

    def read(self) -> Block:
        try:
            block = self._blocks.get(timeout=sound.READ_WAIT_S)
        except queue.Empty:
            return np.zeros((1, 0), np.float32)
        if block is None:
            raise ConnectionError("The sound card ended the recording")
        return block


class OutputStream(Stream):
    def __init__(self) -> None:
        with _library() as sounddevice:
            shape = {"channels": 1, "latency": PLAYBACK_BUFFER_S}
            try:
                self._start(sounddevice.OutputStream(PLAYBACK_RATE, **shape))
            except sounddevice.PortAudioError:  # Nothing converts the rate for this card.
                self._start(sounddevice.OutputStream(**shape))

    def write(self, samples: Sound) -> None:
        from sounddevice import PortAudioError

        if self.rate != PLAYBACK_RATE:
            times = np.arange(0, len(samples), PLAYBACK_RATE / self.rate)
            samples = np.interp(times, np.arange(len(samples)), samples).astype(np.float32)
        try:
            self._stream.write(samples)
        except PortAudioError as error:
            raise OSError(str(error)) from error

    def drain(self) -> None:
        """Closing drops whatever is still buffered, so fill the buffer with silence first."""
        buffered_s = self._stream.latency + PLAYBACK_BUFFER_S
        self.write(np.zeros(round(PLAYBACK_RATE * buffered_s), np.float32))


def _cards(sounddevice: ModuleType) -> dict[str, Any]:
    """Return what can record, by name. PortAudio lists a card once for each way to reach it."""
    return {
        each["name"]: each
        for each in sounddevice.query_devices()
        if each["max_input_channels"]
        and each["name"] not in SERVER_PLUGINS
        and sounddevice.query_hostapis(each["hostapi"])["name"] not in system.sound.UNUSED_HOST_APIS
    }


def _recording_shape(sounddevice: ModuleType, source: Source) -> dict[str, Any]:
    """Use our sample rate if the card has it, or else the card's own, and all its channels."""
    if not (info := _cards(sounddevice).get(source.id)):
        raise FileNotFoundError(f"{source.id!r} has gone")
    channels = info["max_input_channels"]
    shape = {
        "device": info["index"],
        "channels": channels if channels <= MOST_REAL_CHANNELS else 1,
        "samplerate": sound.RECORDING_RATE,
    }
    try:
        sounddevice.check_input_settings(**shape)
    except sounddevice.PortAudioError:
        shape["samplerate"] = info["default_samplerate"]
    return shape


@contextlib.contextmanager
def _library() -> Iterator[ModuleType]:
    """The `sounddevice` module, for one thread at a time."""
    with _lock:
        try:
            import sounddevice
        except OSError as error:
            raise YazsesError(Fault.NO_PORTAUDIO) from error
        except Exception as error:  # PortAudio starts at import; its error class is not yet ours.
            raise OSError(str(error)) from error
        try:
            yield sounddevice
        except (sounddevice.PortAudioError, ValueError) as error:
            raise OSError(str(error)) from error
