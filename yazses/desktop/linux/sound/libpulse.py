"""A connection to a sound server through libpulse, on which no wait is endless.

libpulse's simple API would do, except that its calls cannot time out, and that it cannot forbid
the server to move a recording to another source.
"""

import functools
import time
from collections.abc import Callable
from typing import Any

from cffi import FFI

from yazses.desktop.sound import TIMEOUT_S

NO_AUTOSPAWN = 0x1
CONTEXT_READY = 4
OPERATION_RUNNING = 0

_DECLARATIONS = """
    typedef struct { int format; uint32_t rate; uint8_t channels; } pa_sample_spec;
    typedef struct { uint32_t maxlength, tlength, prebuf, minreq, fragsize; } pa_buffer_attr;
    typedef struct { const char *name, *description; } pa_source_port_info;
    typedef struct {
        const char *user_name, *host_name, *server_version, *server_name;
        pa_sample_spec sample_spec;
        const char *default_sink_name, *default_source_name;
    } pa_server_info;
    typedef struct {
        const char *name;
        uint32_t index;
        const char *description;
        pa_sample_spec sample_spec;
        struct { uint8_t channels; int map[32]; } channel_map;
        uint32_t owner_module;
        struct { uint8_t channels; uint32_t values[32]; } volume;
        int mute;
        uint32_t monitor_of_sink;
        const char *monitor_of_sink_name;
        uint64_t latency;
        const char *driver;
        int flags;
        void *proplist;
        uint64_t configured_latency;
        uint32_t base_volume;
        int state;
        uint32_t n_volume_steps, card, n_ports;
        pa_source_port_info **ports, *active_port;
    } pa_source_info;

    void *pa_mainloop_new(void);
    void *pa_mainloop_get_api(void *loop);
    int pa_mainloop_prepare(void *loop, int timeout_us);
    int pa_mainloop_poll(void *loop);
    int pa_mainloop_dispatch(void *loop);
    void pa_mainloop_free(void *loop);

    void *pa_context_new(void *api, const char *name);
    int pa_context_connect(void *context, const char *server, int flags, void *spawn);
    int pa_context_get_state(void *context);
    int pa_context_errno(void *context);
    void *pa_context_get_server_info(void *context, void *callback, void *data);
    void *pa_context_get_source_info_list(void *context, void *callback, void *data);
    void pa_context_disconnect(void *context);
    void pa_context_unref(void *context);
    const char *pa_strerror(int error);

    int pa_operation_get_state(void *operation);
    void pa_operation_unref(void *operation);

    void *pa_stream_new(void *context, const char *name, pa_sample_spec *spec, void *map);
    int pa_stream_connect_record(void *stream, const char *source, pa_buffer_attr *, int flags);
    int pa_stream_connect_playback(
        void *stream, const char *sink, pa_buffer_attr *, int flags, void *volume, void *sync);
    int pa_stream_get_state(void *stream);
    int pa_stream_peek(void *stream, void **data, size_t *size);
    int pa_stream_drop(void *stream);
    size_t pa_stream_writable_size(void *stream);
    int pa_stream_write(void *stream, void *data, size_t size, void *free, int64_t at, int seek);
    void *pa_stream_drain(void *stream, void *callback, void *data);
    void pa_stream_unref(void *stream);
"""
"""These follow libpulse's headers. A structure that we only read ends at our last field."""

ffi = FFI()


@functools.cache
def _load() -> Any:
    ffi.cdef(_DECLARATIONS, override=True)  # Two threads may get here at once.
    return ffi.dlopen("libpulse.so.0")


def text(pointer: Any) -> str:
    return bytes(ffi.string(pointer)).decode(errors="replace") if pointer else ""  # type: ignore[arg-type]


class Connection:
    """Use it on one thread at a time."""

    def __init__(self) -> None:
        self.lib = lib = _load()
        self._loop = lib.pa_mainloop_new()
        self.context = lib.pa_context_new(lib.pa_mainloop_get_api(self._loop), b"YazSes")
        try:
            lib.pa_context_connect(self.context, ffi.NULL, NO_AUTOSPAWN, ffi.NULL)
            self.wait_for(lambda: lib.pa_context_get_state(self.context) == CONTEXT_READY)
        except OSError:
            self.close()
            raise

    def poll(self, timeout_s: float) -> None:
        """Exchange one round of messages with the server."""
        self._check()
        self.lib.pa_mainloop_prepare(self._loop, round(timeout_s * 1e6))
        self.lib.pa_mainloop_poll(self._loop)
        self.lib.pa_mainloop_dispatch(self._loop)

    def wait_for(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + TIMEOUT_S
        while not condition():
            if (left_s := deadline - time.monotonic()) <= 0:
                raise TimeoutError("The sound server does not answer")
            self.poll(left_s)

    def finish(self, operation: Any) -> None:
        """Wait for the server's answer to a request."""
        if not operation:
            raise self.failure()
        try:
            self.wait_for(lambda: self.lib.pa_operation_get_state(operation) != OPERATION_RUNNING)
        finally:
            self.lib.pa_operation_unref(operation)
        self._check()

    def failure(self) -> OSError:
        reason = text(self.lib.pa_strerror(self.lib.pa_context_errno(self.context)))
        return ConnectionError(f"The sound server says: {reason}")

    def close(self) -> None:
        self.lib.pa_context_disconnect(self.context)
        self.lib.pa_context_unref(self.context)
        self.lib.pa_mainloop_free(self._loop)

    def _check(self) -> None:
        if self.lib.pa_context_get_state(self.context) > CONTEXT_READY:
            raise self.failure()
