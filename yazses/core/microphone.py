"""Who has the microphone: every transition, as one pure function.

The rules that `step` keeps:
- At most one clip is open, and every `Open` is followed by exactly one `Close` of that clip.
- What becomes of a clip's words is named by its `Close`, and by nothing else.
- An event about a clip that is no longer open changes nothing.
"""

from enum import Enum, auto

from msgspec import Struct
from msgspec.structs import replace

from yazses.core.faults import Fault

SHORTCUT_S = 0.3
"""Another key this soon after the hotkey makes the two a shortcut, such as Right Ctrl+C."""
DOUBLE_TAP_S = 0.4


class Grip(Enum):
    """What keeps a hold going."""

    KEY = auto()
    COMMAND = auto()
    """`yazses record start`, which is a key held in a compositor's binding."""
    LATCH = auto()
    """A double tap."""
    TOGGLE = auto()
    """`yazses record toggle`."""


class Fate(Enum):
    TYPE = auto()
    KEEP = auto()
    """Only `yazses last` gets the words."""
    DROP = auto()
    """Never decoded."""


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
    grip: Grip
    second_tap: bool = False
    live: bool = False
    """Sound is arriving."""
    meant: bool = False
    """It is too late for this to be a shortcut."""

    @property
    def cued(self) -> bool:
        return self.live and self.meant


State = Idle | Holding


# Events


class Pressed(Struct, frozen=True):
    clip: int
    at: float
    can_latch: bool = False


class Released(Struct, frozen=True):
    at: float


class OtherInput(Struct, frozen=True):
    """The user pressed another key, or clicked."""

    at: float
    is_shift: bool = False


class Start(Struct, frozen=True):
    clip: int
    at: float
    grip: Grip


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


class DeviceLost(Struct, frozen=True):
    clip: int


ClipEvent = Live | NoShortcut | TimeUp | DeviceLost
Event = Pressed | Released | OtherInput | Start | Stop | Cancel | ClipEvent


# Effects


class Open(Struct, frozen=True):
    clip: int


class Close(Struct, frozen=True):
    clip: int
    fate: Fate
    cue: Cue | None = None
    """Played once the microphone has closed, so that it stays out of the clip."""


class Play(Struct, frozen=True):
    cue: Cue


class Tell(Struct, frozen=True):
    fault: Fault


Effect = Open | Close | Play | Tell
Step = tuple[State, list[Effect]]


def step(state: State, event: Event) -> Step:
    if isinstance(state, Idle):
        return _from_idle(state, event)
    if isinstance(event, ClipEvent) and event.clip != state.clip:
        return state, []
    return _from_holding(state, event)


def _from_idle(state: Idle, event: Event) -> Step:
    match event:
        case Pressed(clip, at, can_latch):
            soon = state.tapped_at is not None and at - state.tapped_at <= DOUBLE_TAP_S
            return Holding(clip, at, Grip.KEY, second_tap=can_latch and soon), [Open(clip)]
        case Start(clip, at, grip):
            return Holding(clip, at, grip, meant=True), [Open(clip)]
        case OtherInput():
            return Idle(), []
    return state, []


def _from_holding(state: Holding, event: Event) -> Step:
    match event:
        case Live():
            return _cue_once(state, replace(state, live=True))
        case NoShortcut():
            return _cue_once(state, replace(state, meant=True))
        case Released(at) if state.grip is Grip.KEY:
            return _released(state, at)
        case OtherInput(at) if state.grip is Grip.KEY and at - state.since < SHORTCUT_S:
            return _end(state, Fate.DROP)
        # A compositor's binding for `record` may itself have Shift in it.
        case OtherInput(is_shift=True) if state.grip in (Grip.KEY, Grip.LATCH):
            return _end(state, Fate.KEEP)
        case Cancel():
            return _end(state, Fate.KEEP)
        case Pressed() if state.grip is not Grip.KEY:
            return _end(state, Fate.TYPE)
        case TimeUp() if state.grip in (Grip.LATCH, Grip.TOGGLE):
            return _end(state, Fate.KEEP, Tell(Fault.LEFT_LATCHED))
        case TimeUp():
            return _end(state, Fate.TYPE, Tell(Fault.TIME_LIMIT))
        case Stop() | DeviceLost():
            return _end(state, Fate.TYPE)
    return state, []


def _released(state: Holding, at: float) -> Step:
    if at - state.since >= SHORTCUT_S:
        return _end(state, Fate.TYPE)
    if state.second_tap:
        return _cue_once(state, replace(state, grip=Grip.LATCH, meant=True))
    return Idle(tapped_at=at), [Close(state.clip, Fate.DROP)]


def _cue_once(before: Holding, after: Holding) -> Step:
    return after, [Play(Cue.LIVE)] if after.cued and not before.cued else []


def _end(state: Holding, fate: Fate, *also: Effect) -> Step:
    cue = {Fate.TYPE: Cue.DONE, Fate.KEEP: Cue.CANCELLED}.get(fate) if state.cued else None
    return Idle(), [Close(state.clip, fate, cue), *also]
