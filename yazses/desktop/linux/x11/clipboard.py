"""The clipboard through X11. GNOME lacks data-control, but shares its clipboard with Xwayland."""

import contextlib
import threading
from queue import Empty, Queue
from typing import Any

import Xlib.threaded  # noqa: F401  One thread serves while another reads.
from Xlib import X, Xatom, error
from Xlib.display import Display
from Xlib.protocol.event import SelectionNotify
from Xlib.protocol.request import SetSelectionOwner

from yazses.desktop.linux.clipboard import READ_TIMEOUT_S, Offer, Selection
from yazses.faults import Fault, YazsesError

TEXT_TARGETS = ("UTF8_STRING", "STRING")
"""These are the only non-MIME targets that we read. Others, such as DELETE, are commands."""
LARGEST_WRITE = 1 << 17


class X11Clipboard:
    def __init__(self) -> None:
        try:
            self._display = Display()
        except (error.DisplayError, error.ConnectionClosedError, OSError) as cause:
            raise YazsesError(Fault.NOT_ON_LAYOUT, "There is no clipboard to paste it.") from cause
        self._display.set_error_handler(lambda *_: None)  # A window may close while we serve it.
        self._atom = self._display.get_atom
        self._window = self._display.screen().root.create_window(
            0, 0, 1, 1, 0, X.CopyFromParent, event_mask=X.PropertyChangeMask
        )
        self._offers: dict[int, Offer] = {}
        self._answers: Queue[Any] = Queue()
        threading.Thread(target=self._listen, name="selections", daemon=True).start()

    def kinds(self, selection: Selection) -> list[str]:
        targets = self._convert(selection, "TARGETS") or []
        names = [self._display.get_atom_name(target) for target in targets if target]
        return [name for name in names if "/" in name or name in TEXT_TARGETS]

    def read(self, selection: Selection, kind: str) -> bytes:
        return bytes(self._convert(selection, kind) or b"")

    def offer(self, selection: Selection, offer: Offer) -> None:
        atom = self._atom(selection.name)
        self._offers[atom] = offer
        owner = self._window if offer.contents else X.NONE
        SetSelectionOwner(self._display.display, window=owner, selection=atom, time=X.CurrentTime)
        self._display.sync()

    def close(self) -> None:
        with contextlib.suppress(error.ConnectionClosedError, OSError):
            self._window.destroy()
            self._display.close()

    def _convert(self, selection: Selection, target: str) -> Any:
        slot = self._atom("YAZSES_SELECTION")
        arguments = self._atom(selection.name), self._atom(target), slot, X.CurrentTime
        self._window.convert_selection(*arguments)
        if not self._await(X.SelectionNotify).property:
            return None
        found = self._take(slot)
        if found.property_type != self._atom("INCR"):
            return found.value
        data = bytearray()  # Large data comes in pieces, and deleting one brings the next.
        while self._await(X.PropertyNotify) and (piece := self._take(slot).value):
            data += piece
        return data

    def _take(self, slot: int) -> Any:
        found = self._window.get_full_property(slot, X.AnyPropertyType)
        self._window.delete_property(slot)
        return found

    def _await(self, kind: int) -> Any:
        self._display.flush()
        try:
            while (event := self._answers.get(timeout=READ_TIMEOUT_S)).type != kind:
                pass
        except Empty as cause:
            raise TimeoutError("the clipboard's owner does not answer") from cause
        return event

    def _listen(self) -> None:
        # Xlib raises the last two if the connection is closed while it is reading.
        with contextlib.suppress(error.ConnectionClosedError, OSError, ValueError, TypeError):
            while event := self._display.next_event():
                if event.type == X.SelectionRequest:
                    self._serve(event, self._offers[event.selection])
                elif event.type == X.SelectionClear:
                    self._offers[event.atom].replaced = True
                elif event.type != X.PropertyNotify or event.state == X.PropertyNewValue:
                    self._answers.put(event)

    def _serve(self, asked: Any, offer: Offer) -> None:
        window, slot = asked.requestor, asked.property or asked.target
        kind = self._display.get_atom_name(asked.target)
        if kind == "TARGETS":
            targets = [self._atom(name) for name in ("TARGETS", *offer.contents)]
            window.change_property(slot, Xatom.ATOM, 32, targets)
        elif data := offer.contents.get(kind):
            for start in range(0, len(data), LARGEST_WRITE):
                mode = X.PropModeAppend if start else X.PropModeReplace
                piece = data[start : start + LARGEST_WRITE]
                window.change_property(slot, asked.target, 8, piece, mode)
            offer.on_fetch()
        else:
            slot = X.NONE
        about = {
            name: getattr(asked, name) for name in ("time", "requestor", "selection", "target")
        }
        window.send_event(SelectionNotify(**about, property=slot))
        self._display.flush()
