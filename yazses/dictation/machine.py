"""Who has the microphone: every transition, as one pure function.

The rules that `step` keeps:
- At most one clip is open, and every `Open` is followed by exactly one `Close` of that clip.
- No clip is open while the voice speaks.
- A clip that opens after a question is its answer, and one that interrupts it is never delivered.
- An event about a clip that is no longer open changes nothing.
"""

from msgspec.structs import replace

from yazses.dictation import states as t
from yazses.dictation.states import Cue, Disposition, Outcome, Purpose, Trigger
from yazses.faults import Fault

SHORTCUT_S = 0.3
"""Another key this soon after the hotkey makes the two a shortcut, such as Right Ctrl+C."""
DOUBLE_TAP_S = 0.4
SLOWEST_TAP_S = 1.0
"""Where one tap starts a dictation, a slow hand gets this long. A longer press is a hold."""


def step(state: t.State, event: t.Event) -> t.Step:
    if isinstance(event, t.ClipEvent) and event.clip != getattr(state, "clip", None):
        return state, []
    match state:
        case t.Idle():
            return _from_idle(state, event)
        case t.Speaking():
            return _from_speaking(state, event)
        case t.Listening():
            return _from_listening(state, event)
        case t.Holding(trigger=Trigger.CONTINUOUS):
            return _from_continuous(state, event)
        case t.Holding():
            return _from_holding(state, event)


def _from_idle(state: t.Idle, event: t.Event) -> t.Step:
    match event:
        case t.Pressed(command_key=True):
            return _hold(event, Purpose.COMMAND)
        case t.Pressed(at=at, can_latch=True) if state.tapped_at is not None:
            return _hold(event, Purpose.DICTATION, second_tap=at - state.tapped_at <= DOUBLE_TAP_S)
        case t.Pressed() | t.Start():
            return _hold(event, Purpose.DICTATION)
        case t.Speak(question):
            return t.Speaking(question), []
        case t.OtherInput():
            return t.Idle(), []
    return state, []


def _from_speaking(state: t.Speaking, event: t.Event) -> t.Step:
    match event:
        case t.Pressed() | t.Start():
            holding, effects = (
                _hold(event, Purpose.INTERRUPTION)
                if state.question
                else _from_idle(t.Idle(), event)
            )
            return holding, [t.Conclude(Outcome.INTERRUPTED), *effects]
        case t.Cancel():
            return t.Idle(), [t.Conclude(Outcome.INTERRUPTED)]
        case t.Spoken(None):
            return t.Listening(None), [t.Play(Cue.LIVE)]
        case t.Spoken(int(clip)):
            return t.Listening(clip), [t.Open(clip, Purpose.ANSWER)]
        case t.Withdrawn():
            return t.Idle(), []
    return state, []


def _from_listening(state: t.Listening, event: t.Event) -> t.Step:
    def close(disposition: Disposition, cue: Cue | None) -> list[t.Effect]:
        return [] if state.clip is None else [t.Close(state.clip, disposition, cue)]

    match event:
        case t.Live():
            return state, [t.Play(Cue.LIVE)]
        case t.Pressed() | t.Start():
            holding, effects = _hold(event, Purpose.ANSWER)
            return holding, close(Disposition.DROP, None) + effects
        case t.FellSilent() | t.WaitedEnough() | t.Stop():
            return t.Idle(), [*close(Disposition.DELIVER, Cue.DONE), t.Conclude(Outcome.LISTENED)]
        case t.DeviceLost():
            return t.Idle(), [*close(Disposition.DELIVER, None), t.Conclude(Outcome.DEVICE_LOST)]
        case t.Cancel() | t.Withdrawn():
            return t.Idle(), [*close(Disposition.DROP, Cue.CANCELLED), t.Conclude(Outcome.DECLINED)]
    return state, []


def _from_continuous(state: t.Holding, event: t.Event) -> t.Step:
    match event:
        case t.Cut(clip, next_clip):
            effects = t.Close(clip, Disposition.DELIVER), t.Open(next_clip)
            return replace(state, clip=next_clip), list(effects)
        case t.TimeUp():
            return state, []
    return _from_holding(state, event)


def _from_holding(state: t.Holding, event: t.Event) -> t.Step:
    by_key, answering = state.trigger is Trigger.KEY, state.purpose is Purpose.ANSWER
    is_continuous = state.trigger is Trigger.CONTINUOUS
    if state.ends_at_release and isinstance(event, t.OtherInput):
        return replace(state, ends_at_release=False), []
    match event:
        case t.Pressed() if not by_key and (state.tap_may_be_slow or is_continuous):
            return replace(state, ends_at_release=True), []
        case t.Live():
            return _cue_once(state, replace(state, live=True))
        case t.NoShortcut():
            return _cue_once(state, replace(state, meant=True))
        case t.Released(at, command_key) if by_key and command_key == state.command_key:
            return _released(state, at)
        case t.OtherInput(at) if by_key and at - state.since < _longest_tap_s(state):
            return _end(state, Disposition.DROP)
        # A compositor's binding for `record` may itself have Shift in it.
        case t.OtherInput(is_shift=True) if state.trigger in (Trigger.KEY, Trigger.LATCH):
            return _end(state, Disposition.KEEP)
        case t.Cancel():
            return _end(state, Disposition.KEEP)
        case t.Withdrawn() if answering:
            return _end(state, Disposition.KEEP)
        case t.TimeUp() if not answering:
            if state.trigger in (Trigger.LATCH, Trigger.TOGGLE):
                return _end(state, Disposition.KEEP, t.Tell(Fault.LEFT_LATCHED))
            return _end(state, Disposition.DELIVER, t.Tell(Fault.TIME_LIMIT))
        case t.DeviceLost():
            return _end(state, Disposition.DELIVER, heard=Outcome.DEVICE_LOST)
    finished = (
        isinstance(event, t.Stop)
        or (isinstance(event, t.Pressed) and not by_key)
        or (isinstance(event, t.Released) and state.ends_at_release)
        or (event == t.WaitedEnough(even_if_held=True) and answering)
    )
    return _end(state, Disposition.DELIVER) if finished else (state, [])


def _hold(event: t.Pressed | t.Start, purpose: Purpose, *, second_tap: bool = False) -> t.Step:
    if isinstance(event, t.Start):
        is_one_clip = event.trigger is Trigger.CONTINUOUS and purpose is not Purpose.DICTATION
        trigger = Trigger.TOGGLE if is_one_clip else event.trigger
        state = t.Holding(event.clip, event.at, trigger, purpose, meant=True)
    else:
        state = t.Holding(event.clip, event.at, Trigger.KEY, purpose, event.command_key)
        if second_tap:
            state = replace(state, if_tapped=Trigger.LATCH)
        elif event.if_tapped and purpose is Purpose.DICTATION:
            state = replace(state, if_tapped=event.if_tapped, tap_may_be_slow=True)
    return state, [t.Open(event.clip, purpose)]


def _released(state: t.Holding, at: float) -> t.Step:
    if at - state.since >= _longest_tap_s(state):
        return _end(state, Disposition.DELIVER)
    if state.if_tapped:
        return _cue_once(state, replace(state, trigger=state.if_tapped, meant=True))
    _, effects = _end(state, Disposition.DROP)
    return t.Idle(tapped_at=at if state.purpose is Purpose.DICTATION else None), effects


def _longest_tap_s(state: t.Holding) -> float:
    return SLOWEST_TAP_S if state.tap_may_be_slow else SHORTCUT_S


def _cue_once(before: t.Holding, after: t.Holding) -> t.Step:
    return after, [t.Play(Cue.LIVE)] if after.cued and not before.cued else []


def _end(
    state: t.Holding, disposition: Disposition, *also: t.Effect, heard: Outcome = Outcome.LISTENED
) -> t.Step:
    if state.purpose is Purpose.INTERRUPTION and disposition is Disposition.DELIVER:
        disposition, also = Disposition.KEEP, (t.Tell(Fault.HELD_TOO_EARLY),)
    cues = {Disposition.DELIVER: Cue.DONE, Disposition.KEEP: Cue.CANCELLED}
    cue = cues.get(disposition) if state.cued else None
    if state.purpose is Purpose.ANSWER:  # An answer is delivered or dropped, never kept.
        delivered = disposition is Disposition.DELIVER
        disposition = disposition if delivered else Disposition.DROP
        also = (t.Conclude(heard if delivered else Outcome.DECLINED),)
    return t.Idle(), [t.Close(state.clip, disposition, cue), *also]
