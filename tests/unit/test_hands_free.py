"""Dictating with no key held, in the daemon's real parts on a simulated clock."""

import contextlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.unit.test_listening import QUIET, World
from yazses.config import schema
from yazses.desktop.keyboard import Input
from yazses.faults import Fault
from yazses.text.stopping import before_the_stop


class Room(World):
    def __init__(self, mode="continuous", idle_seconds=60, **sections):
        hotkey = schema.Hotkey(mode=mode, idle_seconds=idle_seconds)
        super().__init__(schema.Settings(feedback=QUIET, hotkey=hotkey, **sections))

    @property
    def is_listening(self):
        return bool(self.microphone.on_block)

    def tap(self, held_s=0.1):
        self.key(Input.HOTKEY_DOWN, held_s)
        self.key(Input.HOTKEY_UP, 0.5)
        return self

    def say(self, word=7, then_s=1.5):
        self.microphone.hear(word, frames=20)
        self.run(then_s)


@pytest.fixture
def start(home):
    with contextlib.ExitStack() as stack:
        yield lambda **options: stack.enter_context(contextlib.closing(Room(**options)))


@pytest.mark.parametrize("held_s", [0.1, 0.7])
def test_one_tap_starts_and_one_ends_even_if_it_is_slow(start, held_s):
    (room := start(mode="toggle").tap(held_s)).say()
    assert (room.is_listening, room.devices.typed) == (True, "")
    room.tap(held_s).run(1)
    assert (room.is_listening, room.devices.typed) == (False, "w7")


@pytest.mark.parametrize("mode", ["toggle", "continuous"])
def test_a_shortcut_leaves_no_microphone_open_and_a_long_hold_is_a_hold(start, mode):
    (room := start(mode=mode)).key(Input.HOTKEY_DOWN, 0.6)
    room.key(Input.OTHER, 0.1)
    room.key(Input.HOTKEY_UP, 1)
    assert not room.is_listening
    room.key(Input.HOTKEY_DOWN, 0.5)
    room.say()
    room.key(Input.HOTKEY_UP, 1)
    assert (room.is_listening, room.devices.typed) == (False, "w7")


@pytest.mark.parametrize("mode", ["toggle", "continuous"])
def test_a_shortcut_does_not_end_it(start, mode):
    (room := start(mode=mode).tap()).key(Input.HOTKEY_DOWN, 0.1)
    room.key(Input.OTHER, 0.1)
    room.key(Input.HOTKEY_UP, 1)
    assert room.is_listening
    assert not room.tap().is_listening


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(pauses=st.lists(st.floats(0.6, 1.2), min_size=1, max_size=8))
def test_no_word_is_lost_or_doubled_however_near_the_cut_it_starts(home, pauses):
    with contextlib.closing(Room()) as room:
        room.tap()
        for word, pause_s in enumerate(pauses, 1):
            room.say(word, pause_s)
        room.run(2)
        assert room.devices.typed.split() == [f"w{word + 1}" for word in range(len(pauses))]
        assert room.is_listening


def test_listening_ends_after_the_idle_time_which_only_words_start_again(start):
    (room := start(idle_seconds=10).tap()).run(8)
    room.say(then_s=8)
    assert room.is_listening
    room.always_hears("")
    room.say(then_s=4)
    assert (room.is_listening, room.devices.typed) == (False, "w7")


def test_another_window_gets_no_word_and_ends_the_listening(start):
    (room := start().tap()).say(1)
    room.devices.window = 2
    room.say(2)
    assert (room.is_listening, room.devices.typed) == (False, "w1")
    assert room.parts.history.latest(1).dictation.text == "w2"


def test_stop_listening_works_with_commands_off_and_what_follows_is_not_typed(start):
    room = start(commands=schema.Commands(enabled=False)).tap()
    room.always_hears("That is all. Stop listening.")
    room.decoder.may_finish.clear()
    room.say()
    room.say()
    room.decoder.may_finish.set()
    room.run(2)
    assert (room.is_listening, room.devices.typed) == (False, "That is all.")


def test_in_a_hold_stop_listening_says_that_there_is_nothing_to_stop(start):
    (room := start(mode="hold")).always_hears("Stop listening.")
    room.dictate()
    assert (room.devices.typed, room.parts.feedback.notice) == ("", Fault.NOT_LISTENING)


@pytest.mark.parametrize(
    ("said", "rest"),
    [
        ("Stop listening!", ""),
        ("Run the tests, stop listening.", "Run the tests"),
        ("Tell the server to stop listening.", None),
        ("Stop listening on port 80.", None),
    ],
)
def test_the_phrase_counts_only_as_the_last_clause(terminal, said, rest):
    assert before_the_stop(said, terminal.rules.grammar) == rest


def test_the_time_limit_of_a_hold_does_not_end_it(start):
    (room := start(audio=schema.Audio(max_record_seconds=3)).tap()).run(10)
    room.say()
    assert (room.is_listening, room.devices.typed) == (True, "w7")
    assert room.parts.feedback.notice not in (Fault.TIME_LIMIT, Fault.LEFT_LATCHED)
