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


Kind = Literal["agent", "shell", "editor", "password", "unknown"]
Role = Literal[
    "gui", "agents", "editors", "shells", "plain_shells", "password_prompts", "launchers",
    "pagers", "browsers", "ides", "terminals", "",
]  # fmt: skip
"""The section of `grammars/applications.txt` that names a program or a window's class, if any."""
KINDS: dict[Role, Kind] = {
    "agents": "agent",
    "editors": "editor",
    "shells": "shell",
    "plain_shells": "shell",
    "password_prompts": "password",
}


class Program(Struct, frozen=True):
    """What reads the keys in a terminal."""

    name: str = ""
    kind: Kind = "unknown"
    folder: str = ""


class Target(Struct, frozen=True):
    """Where the keys go."""

    window: int | str
    application: str = ""
    """This is the window's class in lower case, or empty if the desktop does not tell it."""
    terminal: str = ""
    """Which of the window's terminals has the keys. It is empty unless that is certain."""
    program: Program = Program()
    """Without a `terminal`, this is a guess at best."""

    @property
    def place(self) -> tuple[int | str, str]:
        return self.window, self.terminal

    @property
    def kind(self) -> Kind:
        return self.program.kind if self.terminal else "unknown"


LOCK_SCREEN = Target("lock screen")
"""Nothing is ever typed here: it would be tried as a password."""
GRABBER = Target("grabber")
"""A menu or a launcher that has taken the keys from the focused window."""


class Window(Struct, frozen=True):
    """What leads from the focused window to its program. A desktop may hide any part."""

    pid: int = 0
    title: str = ""
    id: int = 0
    tabs: tuple[int, ...] = ()
    """The first process of each of its terminals, where the desktop tells them."""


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
    """A pasted line feed."""


class Held(Struct, frozen=True):
    """An Enter was not sent, because of this line."""

    line: str


class Open(Struct, frozen=True):
    url: str


class Remember(Struct, frozen=True):
    """Add this entry to the user's vocabulary."""

    entry: str


class Read(Struct, frozen=True):
    """Speak the latest announcement again, or the whole message that it was made from."""

    whole: bool


class Tell(Struct, frozen=True):
    fault: Fault


Action = Text | Stroke | Erase | LineBreak | Held | Open | Remember | Read | Tell


class Profile(Struct, frozen=True):
    """How to type into one target.

    With `paste`, we type the brackets of a paste ourselves. With `real_paste`, the terminal is told
    to paste, and adds them if its program has asked for them. `if_bracketed` first finds that out.
    """

    delivery: Literal["keys", "paste", "real_paste"] = "keys"
    newline: Literal["space", "shift_enter", "paste", "real_paste", "if_bracketed"] = "space"
    auto_submit: bool = False


GUI = Profile(newline="shift_enter")
