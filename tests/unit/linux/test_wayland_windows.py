"""Hyprland keeps a window active behind its lock screen, and announces the lock instead."""

import struct
from collections import deque

from yazses.actions import LOCK_SCREEN
from yazses.desktop.linux.wayland.connection import Event
from yazses.desktop.linux.wayland.windows import Windows

MANAGER, NOTIFIER, NOTIFICATION, WINDOW = 10, 11, 12, 13


class Hyprland:
    """The numbers are those of the two protocols' XML files."""

    def __init__(self):
        self.handlers = {}
        self._ids = {
            "zwlr_foreign_toplevel_manager_v1": MANAGER,
            "hyprland_lock_notifier_v1": NOTIFIER,
        }

    def offers(self, interface):
        return interface in self._ids

    def bind(self, interface, handler=None):
        self.handlers[self._ids[interface]] = handler
        return self._ids[interface]

    def create(self, handler, making):
        assert making(NOTIFICATION) == (NOTIFIER, 1, NOTIFICATION)
        self.handlers[NOTIFICATION] = handler

    def roundtrip(self):
        pass

    def tell(self, receiver, opcode, *words):
        self.handlers[receiver](Event(opcode, struct.pack(f"={len(words)}I", *words), deque()))


def test_only_the_announcement_counts_as_a_lock():
    windows = Windows(hyprland := Hyprland())
    launcher = windows.focus()
    hyprland.tell(MANAGER, 0, WINDOW)
    hyprland.tell(WINDOW, 4, 4, 2)  # Its state is one word long: activated.
    terminal = windows.focus()
    assert len({launcher, terminal, LOCK_SCREEN}) == 3
    hyprland.tell(NOTIFICATION, 0)
    assert windows.focus() == LOCK_SCREEN
    hyprland.tell(NOTIFICATION, 1)
    assert windows.focus() == terminal
