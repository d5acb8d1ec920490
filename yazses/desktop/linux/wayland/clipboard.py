"""The clipboard through data-control, which needs no window. wlroots and KDE offer it."""

import contextlib
import os
import select
import threading

from yazses.desktop.linux.clipboard import READ_TIMEOUT_S, Offer, Selection
from yazses.desktop.linux.wayland.connection import Connection, Event, request

MANAGERS = ("ext_data_control_manager_v1", "zwlr_data_control_manager_v1")
"""The standard protocol and its forerunner number their messages alike."""
CREATE_SOURCE, GET_DEVICE = 0, 1
SET = {Selection.CLIPBOARD: 0, Selection.PRIMARY: 2}
NEW_OFFER = 0
CHANGED = {1: Selection.CLIPBOARD, 3: Selection.PRIMARY}
ADD_TYPE = RECEIVE = SEND = 0
DESTROY = 1


class WaylandClipboard:
    def __init__(self, wayland: Connection, interface: str) -> None:
        self._wayland = wayland
        self._types: dict[int, list[str]] = {}
        self._current: dict[Selection, int] = {}
        self._manager = manager = wayland.bind(interface, version=2)
        seat = wayland.bind("wl_seat")
        self._device = wayland.create(self._on_device, lambda new: (manager, GET_DEVICE, new, seat))

    def kinds(self, selection: Selection) -> list[str]:
        self._wayland.roundtrip()
        return list(self._types.get(self._current.get(selection, 0), []))

    def offer(self, selection: Selection, offer: Offer) -> None:
        source = 0

        def on_source(event: Event) -> None:
            if event.opcode == SEND:
                arguments = offer, event.text(), event.fd()
                threading.Thread(target=_serve, args=arguments, daemon=True).start()
            elif not offer.replaced:  # KWin cancels twice, and destroying twice is fatal.
                offer.replaced = True
                self._wayland.send(request(source, DESTROY))

        if offer.contents:
            source = self._wayland.create(
                on_source, lambda new: (self._manager, CREATE_SOURCE, new)
            )
        types = b"".join(request(source, ADD_TYPE, kind) for kind in offer.contents)
        self._wayland.send(types + request(self._device, SET[selection], source))
        self._wayland.roundtrip()

    def close(self) -> None:
        self._wayland.close()

    def read(self, selection: Selection, kind: str) -> bytes:
        if not (theirs := self._current.get(selection)):
            return b""
        reading, writing = os.pipe()
        with os.fdopen(reading, "rb", buffering=0) as pipe:
            with os.fdopen(writing, "wb"):
                self._wayland.send(request(theirs, RECEIVE, kind), [writing])
            data = bytearray()
            while select.select([pipe], [], [], READ_TIMEOUT_S)[0]:
                if not (more := pipe.read(1 << 16)):
                    return bytes(data)
                data += more
        raise TimeoutError("the clipboard's owner does not answer")

    def _on_device(self, event: Event) -> None:
        if event.opcode == NEW_OFFER:
            self._types[theirs := event.number()] = types = []
            self._wayland.handlers[theirs] = lambda added: types.append(added.text())
        elif selection := CHANGED.get(event.opcode):
            old, self._current[selection] = self._current.get(selection), event.number()
            if old:
                del self._types[old]
                self._wayland.send(request(old, DESTROY))


def _serve(offer: Offer, kind: str, fd: int) -> None:
    os.set_blocking(fd, True)
    with contextlib.suppress(BrokenPipeError), os.fdopen(fd, "wb") as pipe:
        pipe.write(offer.contents.get(kind, b""))
    offer.on_fetch()
