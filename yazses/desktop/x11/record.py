"""Read RECORD's stream of device events. python-xlib parses each too slowly for our own typing."""

import struct
from collections.abc import Iterator

from Xlib.display import Display
from Xlib.ext.record import EndOfData, FromServer

ENABLE_CONTEXT = 5
REPLY = 1
PACKET_BYTES = 32
_HEADER = struct.Struct("=BBxxI")
"""Kind of packet, category, and the words that follow a reply. See X11's `recordproto.h`."""


def device_events(display: Display, context: int) -> Iterator[tuple[int, int]]:
    """Each event's kind and its key or button, until the context is disabled or the server goes."""
    connection, opcode = display.display.socket, display.display.get_extension_major("RECORD")
    connection.sendall(struct.pack("=BBHI", opcode, ENABLE_CONTEXT, 2, context))
    with connection.makefile("rb") as stream:
        while len(header := stream.read(PACKET_BYTES)) == PACKET_BYTES:
            kind, category, words = _HEADER.unpack_from(header)
            if not kind or (kind, category) == (REPLY, EndOfData):  # Kind 0 is an error.
                return
            events = stream.read(4 * words) if kind == REPLY else b""
            for at in range(0, len(events) - 1, PACKET_BYTES) if category == FromServer else ():
                yield events[at] & 0x7F, events[at + 1]
