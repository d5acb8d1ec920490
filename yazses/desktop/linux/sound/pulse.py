"""Sound through the PulseAudio protocol, which desktops use to reach PipeWire as well."""

import os
from collections.abc import Callable
from contextlib import closing
from typing import Any

import numpy as np

from yazses.desktop import sound
from yazses.desktop.linux.sound.libpulse import Connection, ffi, text
from yazses.desktop.sound import PLAYBACK_BUFFER_S, PLAYBACK_RATE, Block, Sound, Source

FLOAT32LE, SAMPLE_BYTES = 5, 4
UNSET = 2**32 - 1
DONT_MOVE, ADJUST_LATENCY = 0x200, 0x2000
STREAM_READY = 2


def answers() -> bool:
    """A timeout is raised, not returned as False: a server that hangs still owns the cards."""
    try:
        Connection().close()
    except TimeoutError:
        raise
    except OSError:
        return False
    return True


def sources() -> list[Source]:
    found: list[Source] = []
    default = os.environ.get("PULSE_SOURCE", "")

    @ffi.callback("void(void *, pa_server_info *, void *)")
    def on_server(_context: Any, server: Any, _data: Any) -> None:
        nonlocal default
        default = default or (text(server.default_source_name) if server else "")

    @ffi.callback("void(void *, pa_source_info *, int, void *)")
    def on_source(_context: Any, source: Any, _is_end: int, _data: Any) -> None:
        if source:
            port = text(source.active_port.description) if source.active_port else ""
            name, is_monitor = text(source.name), source.monitor_of_sink != UNSET
            found.append(Source(name, text(source.description), port, name == default, is_monitor))

    with closing(Connection()) as server:
        lib, context = server.lib, server.context
        server.finish(lib.pa_context_get_server_info(context, on_server, ffi.NULL))
        server.finish(lib.pa_context_get_source_info_list(context, on_source, ffi.NULL))
    return found


class Stream:
    """One channel of floats, on a connection of its own."""

    def __init__(self, name: bytes, rate: int, buffer_s: float) -> None:
        self.rate = rate
        self._server = server = Connection()
        self._lib = server.lib
        size = round(rate * buffer_s) * SAMPLE_BYTES
        self._buffer = ffi.new("pa_buffer_attr *", [UNSET, size, UNSET, UNSET, size])
        spec = ffi.new("pa_sample_spec *", [FLOAT32LE, rate, 1])
        self._stream = self._lib.pa_stream_new(server.context, name, spec, ffi.NULL)

    def close(self) -> None:
        self._server.close()
        self._lib.pa_stream_unref(self._stream)

    def _connect(self, connect: Callable[..., int], device: Any, *options: Any) -> None:
        try:
            connect(self._stream, device, self._buffer, *options)
            self._server.wait_for(self._is_ready)
        except OSError:
            self.close()
            raise

    def _is_ready(self) -> bool:
        """Raises if the stream has failed or ended."""
        if (state := self._lib.pa_stream_get_state(self._stream)) > STREAM_READY:
            raise self._server.failure()
        return bool(state == STREAM_READY)


class InputStream(Stream):
    def __init__(self, source: Source) -> None:
        super().__init__(b"Dictation", sound.RECORDING_RATE, sound.BLOCK_S)
        # When a microphone is unplugged, a server moves its recordings to the speakers' monitor.
        flags = ADJUST_LATENCY | DONT_MOVE
        self._connect(self._lib.pa_stream_connect_record, source.id.encode(), flags)

    def read(self) -> Block:
        self._server.poll(sound.READ_WAIT_S)
        data, size, samples = ffi.new("void **"), ffi.new("size_t *"), b""
        while self._is_ready() and not self._lib.pa_stream_peek(self._stream, data, size):
            if not size[0]:
                break
            # A null pointer marks a gap in the recording, which is filled with silence.
            samples += ffi.buffer(data[0], size[0])[:] if data[0] else bytes(size[0])
            self._lib.pa_stream_drop(self._stream)
        return np.frombuffer(samples, "<f4")[None]


class OutputStream(Stream):
    def __init__(self) -> None:
        super().__init__(b"Voice and cues", PLAYBACK_RATE, PLAYBACK_BUFFER_S)
        connect = self._lib.pa_stream_connect_playback
        self._connect(connect, ffi.NULL, ADJUST_LATENCY, ffi.NULL, ffi.NULL)

    def write(self, samples: Sound) -> None:
        lib, data = self._lib, samples.astype("<f4").tobytes()
        self._server.poll(0)
        self._server.wait_for(
            lambda: self._is_ready() and lib.pa_stream_writable_size(self._stream)
        )
        lib.pa_stream_write(self._stream, data, len(data), ffi.NULL, 0, 0)

    def drain(self) -> None:
        # The server counts sound as played once the card has it, which is a buffer too early.
        self.write(np.zeros(round(PLAYBACK_RATE * PLAYBACK_BUFFER_S), np.float32))
        self._server.finish(self._lib.pa_stream_drain(self._stream, ffi.NULL, ffi.NULL))
