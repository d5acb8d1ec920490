"""What a system's hook tells of the keys, and what it is told to do with each."""

from collections.abc import Callable
from typing import Protocol

from yazses.desktop.chords import Chords, Codes
from yazses.desktop.keyboard import Hotkeys, OnInput

CLICK = -1
"""This stands for the buttons that point, which can be no hotkey."""


class Listener(Protocol):
    def ready(self) -> None: ...

    def move(self, code: int, is_down: bool) -> bool:
        """Return whether to keep this press or release from the focused window."""

    def holds(self, code: int) -> bool:
        """Whether this key is part of a trigger that is down."""

    def lose_sight(self) -> None:
        """The keys that are down may come up unseen."""


class Triggers:
    """A trigger's last key is swallowed, so Caps Lock does not toggle. Modifiers always pass."""

    def __init__(
        self, watched: Hotkeys, codes: Codes, on_input: OnInput, on_ready: Callable[[], None]
    ) -> None:
        self._chords, self._on_ready = Chords(watched, codes, on_input), on_ready
        self._swallowed: set[int] = set()
        self._chords.require_every_key()

    def ready(self) -> None:
        self._on_ready()

    def move(self, code: int, is_down: bool) -> bool:
        was_swallowed = code in self._swallowed
        if not is_down:
            self._chords.release(code)
            self._swallowed.discard(code)
            return was_swallowed
        self._chords.press(code)
        if self.holds(code) and code not in self._chords.modifiers:
            self._swallowed.add(code)
        return code in self._swallowed

    def holds(self, code: int) -> bool:
        return self._chords.holds(code)

    def lose_sight(self) -> None:
        self._chords.release_all()
        self._swallowed.clear()
