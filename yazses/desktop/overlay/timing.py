"""Decide when the overlay appears, changes and goes. While it is hidden, no timer runs."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any, Protocol

from yazses.desktop.overlay.look import Look, look_of, loudness

TICK_MS = 100
SHOW_AFTER_S = 0.2
"""A shortcut such as Right Ctrl+C is over before this, so it makes nothing flash."""
REST_S = 0.3
"""Nothing is drawn for this long after a hold, as that is when the user waits for the words."""
NOTICE_S = 8


class View(Protocol):
    def show(self, look: Look, *, was_hidden: bool) -> None: ...

    def hide(self) -> None: ...

    def add_level(self, loudness: float) -> None: ...

    def repeat(self, milliseconds: int, tick: Callable[[], bool]) -> None:
        """Call `tick` so often, until it returns False."""


class Overlay:
    def __init__(self, view: View, *, show_words: bool) -> None:
        self._view, self._show_words = view, show_words
        self._status: dict[str, Any] = {"state": "idle", "notice": None}
        self._shown: Look | None = None
        self._notice_until = self._still_until = 0.0
        self._is_ticking = False

    def hear(self, status: dict[str, Any]) -> None:
        before, self._status, now = self._status, status, time.monotonic()
        if status["notice"] != before["notice"]:
            self._notice_until = now + NOTICE_S
        if before["state"] == "holding" != status["state"]:
            self._still_until = now + REST_S
        if not self._is_ticking and self._wanted():
            self._is_ticking, self._still_until = True, now + SHOW_AFTER_S
            self._view.repeat(TICK_MS, self._tick)

    def _wanted(self) -> Look | None:
        is_fresh = time.monotonic() < self._notice_until
        return look_of(self._status, show_words=self._show_words, show_notice=is_fresh)

    def _tick(self) -> bool:
        if time.monotonic() < self._still_until:
            return True
        if not (look := self._wanted()):
            self._view.hide()
        elif look != self._shown:
            self._view.show(look, was_hidden=not self._shown)
        self._view.add_level(loudness(self._status["level"]))
        self._shown, self._is_ticking = look, bool(look)
        return self._is_ticking
