"""Read RECORD's stream of device events. python-xlib parses each too slowly for our own typing."""

import contextlib
import socket
import struct
from collections.abc import Iterator

from Xlib import X
from Xlib.display import Display
from Xlib.ext.record import AllClients, FromServer

ENABLE_CONTEXT = 5
ERROR, REPLY = 0, 1
PACKET_BYTES = 32
_HEADER = struct.Struct("=BBxxI")
"""It holds the packet's kind, its category and a reply's length. See X11's `recordproto.h`."""

_KEYS_AND_CLICKS = {
    **dict.fromkeys(("core_requests", "core_replies", "delivered_events", "errors"), (0, 0)),
    **dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0)),
    **dict.fromkeys(("client_started", "client_died"), False),
    "device_events": (X.KeyPress, X.ButtonRelease),  # The other two kinds lie between these.
}


class DeviceEvents:
    """Each event's kind and its key or button, until `close` or the end of the server."""

    def __init__(self) -> None:
        display = Display()  # A connection that records can do nothing else.
        context = display.record_create_context(0, [AllClients], [_KEYS_AND_CLICKS])
        display.sync()
        self._socket: socket.socket = display.display.socket
        opcode = display.display.get_extension_major("RECORD")
        self._socket.sendall(struct.pack("=BBHI", opcode, ENABLE_CONTEXT, 2, context))
        self._stream = self._socket.makefile("rb")
        self._stream.peek()  # The server's first reply says that recording has begun.

    def __iter__(self) -> Iterator[tuple[int, int]]:
        with self._socket, self._stream as stream, contextlib.suppress(OSError):
            while len(header := stream.read(PACKET_BYTES)) == PACKET_BYTES:
                kind, category, words = _HEADER.unpack_from(header)
                if kind == ERROR:
                    return
                events = stream.read(4 * words) if kind == REPLY else b""
                for at in range(0, len(events) - 1, PACKET_BYTES) if category == FromServer else ():
                    yield events[at] & 0x7F, events[at + 1]

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
