"""What every recogniser offers. Another model is one more class with this one method."""

from collections.abc import Callable, Sequence
from typing import Protocol

from msgspec import Struct

from yazses.core.evidence import Reading
from yazses.speech.audio import Audio

EXPECTED_ODDS = 20
"""Another language has to be this much likelier than the expected one."""


class Hint(Struct, frozen=True):
    before: str = ""
    """What was said just before, so that case and spelling carry on."""
    draft: str = ""
    """A reading of the start of the same audio. It saves time, and decides no word."""
    memory: object = None
    """Of that reading."""
    settled: int = 0
    """Samples at the start that may be taken as they were read then, which is not quite exact."""
    language: str = "auto"
    likely: str = ""
    """Things that this phrase may well be, to settle a doubtful reading."""
    suggest: Callable[[str], list[str]] = lambda _text: []
    """Given a reading, the user's terms that may have been said in it."""
    expected: str = ""
    """With the language on `auto`, the one that wins a doubtful case."""
    timed: bool = False
    voice: Sequence[float] = ()
    """The chance of speech in each frame of the audio."""
    last: bool = False
    """No reading will go on from this one, so it need leave no memory."""


class Interrupted(Exception):
    """The reading was no longer wanted."""


class Interrupt:
    """Lets another thread abandon a reading."""

    def __init__(self) -> None:
        self.is_set = False
        self.on_set: Callable[[], None] = lambda: None

    def set(self) -> None:
        self.is_set = True
        self.on_set()


class Recognizer(Protocol):
    def read(self, audio: Audio, hint: Hint, interrupt: Interrupt) -> Reading:
        """Decode one phrase of under 30 s. May raise `Interrupted` once `interrupt` is set."""
