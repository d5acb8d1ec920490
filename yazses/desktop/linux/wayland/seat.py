"""Follow the keymap of the user's keyboard. A compositor sends it to any client that asks."""

import os

from yazses.desktop.linux.wayland.connection import Connection, Event

CAPABILITIES = 0
HAS_KEYBOARD = 2
GET_KEYBOARD = 1
KEYMAP = 0


class Seat:
    def __init__(self, wayland: Connection) -> None:
        self._wayland = wayland
        self._has_keyboard = self._asked = False
        self._keymap = b""
        self._seat = wayland.bind("wl_seat", handler=self._on_seat)

    def keymap(self) -> bytes:
        """Return it in XKB's text format. It is empty if the seat has never had a keyboard."""
        self._wayland.roundtrip()
        if self._has_keyboard and not self._asked:  # To ask sooner is a protocol error.
            self._asked = True
            self._wayland.create(self._on_keyboard, lambda new: (self._seat, GET_KEYBOARD, new))
            self._wayland.roundtrip()
        return self._keymap

    def _on_seat(self, event: Event) -> None:
        if event.opcode == CAPABILITIES:
            self._has_keyboard = bool(event.number() & HAS_KEYBOARD)
            self._asked &= self._has_keyboard

    def _on_keyboard(self, event: Event) -> None:
        if event.opcode == KEYMAP:
            _format, fd, size = event.number(), event.fd(), event.number()
            self._keymap = os.pread(fd, size, 0).rstrip(b"\0")
            os.close(fd)
