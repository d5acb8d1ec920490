"""XTEST's one request, packed by hand: python-xlib's packing was most of the time spent typing."""

import struct

from Xlib.display import Display
from Xlib.protocol import rq

FAKE_INPUT = 2
_REQUEST = struct.Struct("=BBHBB30x")
"""It holds the extension, request, length, kind of event and keycode. See `xtestproto.h`."""


class _Packed(rq.Request):  # type: ignore[misc]
    def __init__(self, binary: bytes) -> None:
        self._binary, self._errorhandler = binary, None


class Xtest:
    def __init__(self, display: Display) -> None:
        self._connection = display.display
        self._opcode = self._connection.get_extension_major("XTEST")

    def fake(self, kind: int, keycode: int) -> None:
        binary = _REQUEST.pack(self._opcode, FAKE_INPUT, _REQUEST.size // 4, kind, keycode)
        self._connection.send_request(_Packed(binary), False)
