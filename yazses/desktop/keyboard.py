"""What the daemon needs from a desktop's keyboard, whatever the desktop."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Protocol

from msgspec import Struct

from yazses import system
from yazses.actions import Stroke, Target, Window
from yazses.config.schema import Hotkey
from yazses.faults import YazsesError


class Input(Enum):
    """This is all that the daemon learns of the user's keys. Only the back end knows the key."""

    HOTKEY_DOWN = auto()
    HOTKEY_UP = auto()
    COMMAND_KEY_DOWN = auto()
    COMMAND_KEY_UP = auto()
    SHIFT = auto()
    OTHER = auto()
    """Any other key, or a click."""


OnInput = Callable[[Input], None]
"""A back end calls this on its own thread, but not for auto-repeat or keys that we sent."""


Hotkeys = dict[str, tuple[Input, Input]]
"""This maps a key's name to what is reported when it goes down and when it comes up."""


def hotkeys(settings: Hotkey) -> Hotkeys:
    watched = {settings.command_key: (Input.COMMAND_KEY_DOWN, Input.COMMAND_KEY_UP)}
    watched[settings.key] = Input.HOTKEY_DOWN, Input.HOTKEY_UP
    return {name: inputs for name, inputs in watched.items() if name != "none"}


class Obstacle(Enum):
    KEY_HELD = auto()
    FOCUS_MOVED = auto()


class Sent(Struct, frozen=True):
    count: int
    """Exactly this many strokes reached the window."""
    obstacle: Obstacle | None = None


class Paused(YazsesError):
    """The desktop has taken the keyboard away on purpose. Only the next dictation asks for it."""


class Keys(Protocol):
    """A way to press keys. Every method blocks, and is called on one thread at a time."""

    sees_focus: bool
    """Whether `focus` tells windows apart. Where it cannot, it returns one and the same target."""
    sees_keys: bool
    """Whether the user's other keys are reported. Erasing refuses without both."""

    def focus(self) -> Target: ...

    def send(self, strokes: Sequence[Stroke], target: Target) -> Sent:
        """Send as many of the first strokes as can safely go in a few milliseconds."""

    def maintain(self) -> None:
        """Called every few seconds. Raises once the desktop is gone."""

    def close(self) -> None: ...


class Keyboard(Keys, Protocol):
    def behind(self, target: Target) -> "Window | system.foreground.Pane":
        """Return what leads from the focus to its program."""

    def can_paste(self) -> bool: ...

    def paste(self, text: str, target: Target) -> Sent:
        """Have the window paste all of `text`, or none of it."""
