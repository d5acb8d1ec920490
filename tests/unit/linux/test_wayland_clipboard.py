"""What KWin does to a data-control source, and sway does not."""

from collections import deque

from yazses.desktop.linux.clipboard import Offer, Selection
from yazses.desktop.linux.wayland.clipboard import DESTROY, MANAGERS, WaylandClipboard
from yazses.desktop.linux.wayland.connection import Event, request

CANCELLED = 1


class Compositor:
    def __init__(self):
        self.handlers, self.requests = [None], []

    def bind(self, interface, version=1):
        return self.create(None, None)

    def create(self, handler, making):
        self.handlers.append(handler)
        return len(self.handlers) - 1

    def send(self, requests):
        self.requests.append(requests)

    def roundtrip(self):
        pass


def test_a_source_that_is_cancelled_twice_is_destroyed_once():
    compositor, offer = Compositor(), Offer({"text/plain": b"words"})
    WaylandClipboard(compositor, MANAGERS[0]).offer(Selection.CLIPBOARD, offer)
    source = len(compositor.handlers) - 1
    for _ in range(2):
        compositor.handlers[source](Event(CANCELLED, b"", deque()))
    assert offer.replaced and compositor.requests.count(request(source, DESTROY)) == 1
