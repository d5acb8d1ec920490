"""The microphone's states, the events that change them, and the effects that follow."""

from enum import Enum, auto

from msgspec import Struct

from yazses.faults import Fault


class Trigger(Enum):
    """What keeps a hold going."""

    KEY = auto()
    COMMAND = auto()
    """`yazses record start` began the hold, usually from a compositor's key binding."""
    LATCH = auto()
    """A tap or a double tap began the hold."""
    TOGGLE = auto()
    """`yazses record toggle` began the hold."""
    CONTINUOUS = auto()
    """At each pause, the hold goes on in a new clip."""


class Purpose(Enum):
    """Whom a clip is for. It is fixed when the clip opens."""

    DICTATION = auto()
    COMMAND = auto()
    """The clip was recorded with the command key."""
    INTERRUPTION = auto()
    """It cut a question short, so it may be an early answer: it is never typed."""
    ANSWER = auto()


class Outcome(Enum):
    """How a question, or something said, came to an end."""

    LISTENED = auto()
    DECLINED = auto()
    INTERRUPTED = auto()
    DEVICE_LOST = auto()


class Disposition(Enum):
    DELIVER = auto()
    """The words go to the typist or to the asker, depending on the clip's purpose."""
    KEEP = auto()
    """Only `yazses last` gets the words."""
    DROP = auto()
    """The clip is never decoded."""


class Cue(Enum):
    LIVE = auto()
    DONE = auto()
    CANCELLED = auto()


# States


class Idle(Struct, frozen=True):
    tapped_at: float | None = None


class Holding(Struct, frozen=True):
    clip: int
    since: float
    trigger: Trigger
    purpose: Purpose = Purpose.DICTATION
    command_key: bool = False
    live: bool = False
    """Sound is arriving."""
    meant: bool = False
    """It is too late for this to be a shortcut."""
    if_tapped: Trigger | None = None
    """What keeps the hold going if the key comes up soon."""
    tap_may_be_slow: bool = False
    ends_at_release: bool = False
    """The key is down again in a hands-free hold, and no other key has made a shortcut of it."""

    @property
    def cued(self) -> bool:
        return self.live and self.meant


class Speaking(Struct, frozen=True):
    question: bool


class Listening(Struct, frozen=True):
    clip: int | None
    """This is None if only a hold may answer. The microphone stays closed until then."""


State = Idle | Holding | Speaking | Listening


# Events


class Pressed(Struct, frozen=True):
    clip: int
    at: float
    can_latch: bool = False
    command_key: bool = False
    if_tapped: Trigger | None = None


class Released(Struct, frozen=True):
    at: float
    command_key: bool = False


class OtherInput(Struct, frozen=True):
    """The user pressed another key, or clicked."""

    at: float
    is_shift: bool = False


class Start(Struct, frozen=True):
    clip: int
    at: float
    trigger: Trigger


class Stop(Struct, frozen=True):
    pass


class Cancel(Struct, frozen=True):
    pass


class Live(Struct, frozen=True):
    clip: int


class NoShortcut(Struct, frozen=True):
    clip: int


class TimeUp(Struct, frozen=True):
    clip: int


class Cut(Struct, frozen=True):
    """The speaker has paused in continuous dictation."""

    clip: int
    next_clip: int


class DeviceLost(Struct, frozen=True):
    clip: int


class FellSilent(Struct, frozen=True):
    clip: int


class Speak(Struct, frozen=True):
    question: bool


class Spoken(Struct, frozen=True):
    """The whole question was played. `clip` is for a hands-free answer."""

    clip: int | None


class WaitedEnough(Struct, frozen=True):
    even_if_held: bool


class Withdrawn(Struct, frozen=True):
    """The speaker or asker is done, for whatever reason."""


UserEvent = Pressed | Released | OtherInput | Start | Stop | Cancel
ClipEvent = Live | NoShortcut | TimeUp | Cut | DeviceLost | FellSilent
VoiceEvent = Speak | Spoken | WaitedEnough | Withdrawn
Event = UserEvent | ClipEvent | VoiceEvent


# Effects


class Open(Struct, frozen=True):
    clip: int
    purpose: Purpose = Purpose.DICTATION


class Close(Struct, frozen=True):
    clip: int
    disposition: Disposition
    cue: Cue | None = None
    """It is played once the microphone has closed, so that it stays out of the clip."""


class Play(Struct, frozen=True):
    cue: Cue


class Tell(Struct, frozen=True):
    fault: Fault


class Conclude(Struct, frozen=True):
    outcome: Outcome


Effect = Open | Close | Play | Tell | Conclude
Step = tuple[State, list[Effect]]
