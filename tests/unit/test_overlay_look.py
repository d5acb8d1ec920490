import msgspec
import pytest

from yazses.desktop.overlay.look import look_of
from yazses.faults import Fault
from yazses.wire import Notice, Status

IDLE = Status("idle", 0, False, "base", 1, "right_ctrl", [], None, "1")
MOVED = Notice.of(Fault.FOCUS_MOVED)


def look(*, show_words=True, show_notice=True, **changes):
    status = msgspec.to_builtins(msgspec.structs.replace(IDLE, **changes))
    return look_of(status, show_words=show_words, show_notice=show_notice)


def test_nothing_shows_at_rest_even_if_the_pre_roll_has_the_microphone():
    assert look(microphone_open=True) is look(notice=MOVED, show_notice=False) is None


def test_a_fault_shows_its_cause_and_then_what_to_do():
    cause, advice = "The focus moved, so typing stopped.", "`yazses last --type` types the words."
    assert look(notice=MOVED)[:3] == ("fault", cause, advice)


@pytest.mark.parametrize("more", [{}, {"notice": MOVED}, {"held_enter": True}])
def test_nothing_hides_that_the_microphone_is_open(more):
    shown = look(state="holding", mode="continuous", **more)
    assert shown.is_open and shown.is_hands_free


@pytest.mark.parametrize("state", ["holding", "listening", "speaking"])
def test_with_the_words_hidden_none_shows(state):
    said = {"state": state, "words": "secret", "question": "secret?", "microphone_open": True}
    assert "secret" in str(look(**said))
    assert "secret" not in str(look(**said, show_words=False))
