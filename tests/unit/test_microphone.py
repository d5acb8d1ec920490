from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yazses.dictation import states as mic
from yazses.dictation.machine import step
from yazses.dictation.states import Close, Cue, Disposition, Open, Play, Tell, Trigger
from yazses.faults import Fault

HELD = (mic.Pressed(1, 0.0), mic.Live(1), mic.NoShortcut(1))
DOUBLE_TAP = (
    mic.Pressed(1, 0.0, can_latch=True),
    mic.Released(0.1),
    mic.Pressed(2, 0.3, can_latch=True),
    mic.Live(2),
    mic.Released(0.4),
)


def run(*events):
    state, effects = mic.Idle(), []
    for event in events:
        state, new = step(state, event)
        effects += new
    return effects


def test_a_hold_opens_at_the_press_and_is_typed_at_the_release():
    assert run(*HELD, mic.Released(2)) == [
        Open(1),
        Play(Cue.LIVE),
        Close(1, Disposition.DELIVER, Cue.DONE),
    ]


def test_the_cue_waits_for_a_slow_microphone():
    assert run(mic.Pressed(1, 0), mic.NoShortcut(1)) == [Open(1)]
    assert run(mic.Pressed(1, 0), mic.NoShortcut(1), mic.Live(1))[-1] == Play(Cue.LIVE)


@pytest.mark.parametrize("is_shift", [False, True])
def test_a_shortcut_ends_the_hold_without_a_sound(is_shift):
    events = mic.Pressed(1, 0), mic.Live(1), mic.OtherInput(0.29, is_shift), mic.NoShortcut(1)
    assert run(*events, mic.Released(1)) == [Open(1), Close(1, Disposition.DROP)]


def test_later_only_shift_cancels():
    assert run(*HELD, mic.OtherInput(1))[-1] == Play(Cue.LIVE)
    assert run(*HELD, mic.OtherInput(1, is_shift=True))[-1] == Close(
        1, Disposition.KEEP, Cue.CANCELLED
    )


def test_a_double_tap_latches_until_the_next_press():
    assert run(*DOUBLE_TAP)[-2:] == [Open(2), Play(Cue.LIVE)]
    assert run(*DOUBLE_TAP, mic.Pressed(3, 9))[-1] == Close(2, Disposition.DELIVER, Cue.DONE)


def test_a_double_tap_does_not_latch_by_default():
    events = mic.Pressed(1, 0), mic.Released(0.1), mic.Pressed(2, 0.3), mic.Released(0.4)
    assert run(*events)[-1] == Close(2, Disposition.DROP)


def test_at_the_time_limit_a_held_clip_is_typed_and_a_latched_one_is_kept():
    assert run(*HELD, mic.TimeUp(1))[-2:] == [
        Close(1, Disposition.DELIVER, Cue.DONE),
        Tell(Fault.TIME_LIMIT),
    ]
    assert run(*DOUBLE_TAP, mic.TimeUp(2))[-2:] == [
        Close(2, Disposition.KEEP, Cue.CANCELLED),
        Tell(Fault.LEFT_LATCHED),
    ]


def test_shift_in_a_compositor_binding_does_not_cancel_its_recording():
    assert run(mic.Start(1, 0, Trigger.TOGGLE), mic.OtherInput(1, is_shift=True)) == [Open(1)]


def test_news_of_an_earlier_clip_changes_nothing():
    assert run(mic.Pressed(2, 0), mic.TimeUp(1), mic.DeviceLost(1)) == [Open(2)]


ASKED = (mic.Speak(question=True), mic.Spoken(1))


def test_a_press_during_a_question_stops_it_and_is_never_typed():
    effects = run(mic.Speak(question=True), *HELD, mic.Spoken(9), mic.Released(2))
    assert effects[0] == mic.Conclude(mic.Outcome.INTERRUPTED)
    assert Close(1, Disposition.KEEP, Cue.CANCELLED) in effects
    assert Open(9, mic.Purpose.ANSWER) not in effects


def test_someone_holding_the_key_may_answer_past_the_time_out_but_not_the_cap():
    held = *ASKED, mic.Pressed(2, 0), mic.WaitedEnough(even_if_held=False)
    assert run(*held)[-1] == Open(2, mic.Purpose.ANSWER)
    assert run(*held, mic.WaitedEnough(even_if_held=True))[-2] == Close(2, Disposition.DELIVER)


clips, times, flags = st.integers(1, 3), st.floats(0, 1), st.booleans()
events = st.one_of(
    st.builds(mic.Pressed, clips, times, flags, flags),
    st.builds(mic.Released, times, flags),
    st.builds(mic.OtherInput, times, flags),
    st.builds(mic.Start, clips, times, st.sampled_from([Trigger.COMMAND, Trigger.TOGGLE])),
    st.sampled_from([mic.Stop(), mic.Cancel(), mic.Withdrawn()]),
    st.builds(mic.Speak, flags),
    st.builds(mic.Spoken, st.none() | clips),
    st.builds(mic.WaitedEnough, flags),
    *(st.builds(kind, clips) for kind in get_args(mic.ClipEvent)),
)


@given(st.lists(events, max_size=40))
def test_every_open_is_followed_by_one_close_and_an_answer_is_never_kept(events):
    effects = [each for each in run(*events, mic.Stop()) if isinstance(each, Open | Close)]
    for opened, closed in zip(effects[::2], effects[1::2], strict=True):
        assert (type(opened), type(closed), opened.clip) == (Open, Close, closed.clip)
        assert (opened.purpose, closed.disposition) != (mic.Purpose.ANSWER, Disposition.KEEP)
        assert (opened.purpose, closed.disposition) != (
            mic.Purpose.INTERRUPTION,
            Disposition.DELIVER,
        )
