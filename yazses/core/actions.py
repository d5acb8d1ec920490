"""What can be done to a window, and which window that is."""

from msgspec import Struct


class Target(Struct, frozen=True):
    """The window that has the keyboard."""

    window: int
    application: str = ""
    """Its class in lower case; empty where the desktop does not tell."""


class Stroke(Struct, frozen=True):
    """One press and release."""

    key: str
    """A printable character, or a longer name such as `enter`."""
    modifiers: tuple[str, ...] = ()
