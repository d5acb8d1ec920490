"""What a speech engine must implement: an `Engine`, and the `Session` that it opens.

To add one, give it a folder beside `whisper/` with a `load(folder, settings, threads)` function,
and name that function in a `Format` in the `FORMATS` of `models/catalogue.py`.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol, runtime_checkable

from msgspec import Struct

from yazses.audio.phrasing import Phrase
from yazses.audio.recording import Speech
from yazses.audio.samples import Samples

SuggestTerms = Callable[[str], Sequence[tuple[str, int, int]]]
"""Given a text, it returns terms that sound like a part of it, each with that part's bounds."""
EXPECTED_ODDS = 20
"""Another language has to be this much likelier than the expected one."""


def likeliest(chances: Mapping[str, float], expected: str) -> str:
    """Pick a language by its probability, but leave the expected one only for good reason."""
    return max(chances, key=lambda code: chances[code] * (EXPECTED_ODDS if code == expected else 1))


class Traits(Struct, frozen=True):
    languages: Sequence[str]
    longest_phrase_s: float
    sure: float = -0.4
    """The engine is sure of pieces with this mean log probability."""


class Context(Struct, frozen=True):
    """What is known of a phrase beforehand. An engine may ignore all of it but the language."""

    language: str = "auto"
    expected_language: str = ""
    """If `language` is `auto` and the language is unclear, this one is used."""
    previous_text: str = ""
    likely_text: str = ""
    """This text lists the commands that a short phrase is likely to be."""
    suggest_terms: SuggestTerms = lambda _text: []
    draft: str = ""
    """An earlier text of the same sound, which may speed up decoding."""
    starts_mid_sentence: bool = False
    timed: bool = False


class Progress(Struct, frozen=True):
    """How far the speaker has come in the open phrase."""

    phrase: Phrase
    quiet_frames: int
    released: bool
    load: float
    """The processor's seconds that this process has used for each second of the recording."""


class Piece(Struct, frozen=True):
    """A word or a part of one, with any space before it, timed in seconds from the start."""

    start: float
    end: float
    text: str
    log_probability: float = 0.0
    """This is how sure the model was of it."""

    def later(self, seconds: float) -> "Piece":
        return Piece(self.start + seconds, self.end + seconds, self.text, self.log_probability)


class Result(Struct, frozen=True):
    text: str
    is_speech: bool = True
    language: str = ""
    pieces: Sequence[Piece] = ()
    """These are needed only if the context is `timed`."""
    is_exact: bool = True
    """If it is false, a new session could do better, and gets the chance when there is time."""
    unheard: Sequence[tuple[float, float]] = ()
    """Each is the start and end, in seconds, of speech for which no words were found."""


class Cancelled(Exception):
    """A session may raise this once its `Cancel` is set."""


class Cancel:
    """Lets another thread say that a decode is no longer wanted."""

    def __init__(self) -> None:
        self.is_set = False
        self.on_set: Callable[[], None] = lambda: None

    def set(self) -> None:
        self.is_set = True
        self.on_set()


class Session(Protocol):
    """The decoding of one phrase. It owns its cache, and decides when a draft is worth its cost."""

    def wants_update(self, progress: Progress) -> bool:
        """This is asked on the event loop many times a second, even during `update`."""

    def update(self, speech: Speech, cancel: Cancel) -> str:
        """Decode the phrase so far, on a worker thread, and return a draft of its text."""

    def finish(self, speech: Speech, cancel: Cancel) -> Result:
        """Return the whole phrase's text, on a worker thread. No `update` need have come first."""


class Engine(Protocol):
    traits: Traits

    def open(self, context: Context) -> Session:
        """This must be quick. Up to three sessions may decode at once, each on its own thread."""


@runtime_checkable
class Identifier(Engine, Protocol):
    """An engine that can also tell which language is spoken."""

    def identify(self, samples: Samples) -> Mapping[str, float]:
        """Return the probability of each language."""
