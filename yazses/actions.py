"""What can be done to a window, and which window that is."""

from typing import Literal

from msgspec import Struct

from yazses.faults import Fault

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
    """This is the window's class in lower case, or empty if the desktop does not tell it."""


LOCK_SCREEN = Target("lock screen")
"""Nothing is ever typed here: it would be tried as a password."""


class Window(Struct, frozen=True):
    """What leads from the focused window to its program. A desktop may hide either part."""

    pid: int = 0
    title: str = ""


Kind = Literal["agent", "shell", "editor", "password", "unknown"]


class Program(Struct, frozen=True):
    """What reads the keys in a terminal."""

    name: str = ""
    kind: Kind = "unknown"
    folder: str = ""


class Stroke(Struct, frozen=True):
    """One press and release."""

    key: str
    """A printable character, or one of `NAMED_KEYS`."""
    modifiers: tuple[str, ...] = ()
    """Some of `MODIFIERS`."""

    @property
    def submits(self) -> bool:
        """Whether a terminal may take this for Enter. Even Ctrl+D hands a line to a plain `sh`."""
        is_alias = "control" in self.modifiers and self.key in ("m", "j", "o", "d")
        return self.key == "enter" or is_alias

    def __str__(self) -> str:
        return "+".join([*self.modifiers, self.key]).replace("control", "ctrl")


class Text(Struct, frozen=True):
    text: str


class Erase(Struct, frozen=True):
    graphemes: int


class LineBreak(Struct, frozen=True):
    """A line feed inside a bracketed paste."""


class Held(Struct, frozen=True):
    """An Enter was not sent, because of this line."""

    line: str


class Open(Struct, frozen=True):
    url: str


class Tell(Struct, frozen=True):
    fault: Fault


Action = Text | Stroke | Erase | LineBreak | Held | Open | Tell


class Profile(Struct, frozen=True):
    """How to type into one application. The defaults suit a terminal that runs anything at all."""

    delivery: Literal["keys", "paste"] = "keys"
    newline: Literal["space", "shift_enter", "paste"] = "space"
    auto_submit: bool = False


GUI = Profile(newline="shift_enter")
