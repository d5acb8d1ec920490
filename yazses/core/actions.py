"""What can be done to a window, and which window that is."""

from msgspec import Struct

MODIFIERS = ("control", "alt", "shift", "super")
NAMED_KEYS = (
    "enter", "escape", "tab", "space", "backspace", "delete", "insert",
    "up", "down", "left", "right", "home", "end", "page_up", "page_down",
    *(f"f{number}" for number in range(1, 13)),
)  # fmt: skip


class Target(Struct, frozen=True):
    """The window that has the keyboard."""

    window: int | str
    application: str = ""
    """Its class in lower case; empty where the desktop does not tell."""


class Stroke(Struct, frozen=True):
    """One press and release."""

    key: str
    """A printable character, or one of `NAMED_KEYS`."""
    modifiers: tuple[str, ...] = ()
    """Some of `MODIFIERS`."""
