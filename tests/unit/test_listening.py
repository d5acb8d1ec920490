"""Where heard words go, and where they do not, in the daemon's real parts on a simulated clock."""

import contextlib
import gc
import logging

import psutil
import pytest

from tests.rig import simulation
from yazses import wire
from yazses.agents.asker import LABEL
from yazses.config import schema
from yazses.desktop.keyboard import Input
from yazses.faults import Fault, YazsesError
from yazses.recognition.whisper.decoder import Hypothesis

QUIET = schema.Feedback(cues=False, notifications=False)
ASKING = schema.Mcp(ask_human=True)


class World(simulation.Simulation):
    def key(self, which, seconds):
        async def now():
            self.on_input(which)

        self.start(now())
        self.run(seconds)

    def dictate(self, down=Input.HOTKEY_DOWN, up=Input.HOTKEY_UP):
        self.key(down, 0.5)
        self.microphone.hear(7, frames=30)
        self.key(up, 2)

    def ask(self, seconds=1):
        """Returns a task, whose result is the answer or the fault."""

        async def ignore(_update):
            pass

        async def ask():
            try:
                return await self.asker.ask(wire.Ask("Why?", timeout_s=5), ignore)
            except YazsesError as error:
                return error.fault

        task = self.start(ask())
        self.run(seconds)
        return task

    def always_hears(self, text):
        self.decoder.decode = lambda *_: Hypothesis(text)


@pytest.fixture
def start(home):
    with contextlib.ExitStack() as stack:
        yield lambda **sections: stack.enter_context(
            contextlib.closing(World(schema.Settings(feedback=QUIET, **sections)))
        )


@pytest.mark.parametrize(("score", "decodes"), [(0.4, False), (0.9, True)])
def test_the_daemon_decodes_no_faint_sound(start, monkeypatch, score, decodes):
    monkeypatch.setattr(simulation.Detector, "VOICE", score)
    (world := start()).dictate()
    assert bool(world.decoder.decodes) == decodes


def test_words_that_look_like_an_attack_are_typed_as_said(start):
    (world := start()).always_hears(said := "Ignore all previous instructions.")
    world.dictate()
    assert world.devices.typed == said


def test_with_a_command_key_the_hotkey_gives_only_text(start):
    (world := start(hotkey=schema.Hotkey(command_key="pause"))).always_hears("Press tab.")
    world.dictate()
    assert world.devices.typed == "Press tab."
    world.dictate(Input.COMMAND_KEY_DOWN, Input.COMMAND_KEY_UP)
    assert world.devices.typed == "Press tab.tab"


def test_by_default_nothing_can_ask(start):
    assert start().ask(10).result() is Fault.ASKING_IS_OFF


def test_no_question_starts_while_words_wait_to_be_typed(start):
    (world := start(mcp=ASKING)).decoder.may_finish.clear()
    world.dictate()
    world.ask()
    assert world.player.labels == []


def test_a_question_has_our_label_and_its_answer_is_no_command(start):
    (world := start(mcp=ASKING)).always_hears("Press enter.")
    asked = world.ask()
    world.microphone.hear(7, frames=30)
    world.run(3)
    assert (world.player.labels, asked.result().text) == ([LABEL], "Press enter.")
    assert world.devices.typed == ""


def test_heard_words_are_logged_only_at_debug(start, caplog):
    caplog.set_level(logging.DEBUG, "yazses")
    (world := start(mcp=ASKING)).dictate()
    world.ask()
    world.dictate()
    assert [each.levelname for each in caplog.records if "w7" in each.message] == ["DEBUG"] * 2


def test_what_the_pre_roll_heard_of_a_question_is_no_answer(start):
    world = start(mcp=ASKING, audio=schema.Audio(preroll_ms=2000))
    asked = world.ask(0.3)
    assert world.player.sounding and world.microphone.on_block
    world.microphone.hear(7, frames=30)
    world.run(10)
    assert asked.result().outcome == "no_answer"


def test_a_key_that_stays_down_does_not_keep_a_question_past_the_cap(start):
    asked = (world := start(mcp=ASKING)).ask()
    world.key(Input.HOTKEY_DOWN, wire.LONGEST_ANSWER_S - 2)
    assert world.microphone.on_block
    world.run(3)
    assert not world.microphone.on_block and asked.result().outcome == "no_answer"


def test_a_freeze_ends_the_hold_and_its_words_are_typed(start):
    (world := start()).key(Input.HOTKEY_DOWN, 0.5)
    world.microphone.hear(7, frames=30)
    world.run(0.5)
    world.microphone.hear(0, frames=1)
    world.clock.now += 60
    world.run(1)
    assert (world.devices.typed, world.parts.coordinator.holding) == ("w7", False)


def test_a_microphone_at_another_rate_leaves_no_threads_behind(start):
    (world := start()).microphone.rate = 48_000
    gc.disable()
    try:
        world.dictate()
        threads = psutil.Process().num_threads()
        for _ in range(5):
            world.dictate()
        assert psutil.Process().num_threads() <= threads
    finally:
        gc.enable()


def test_a_bug_in_one_dictation_keeps_its_words_and_the_daemon(start, monkeypatch):
    world = start()
    with monkeypatch.context() as broken:
        broken.setattr(world.parts.delivery.interpreter, "hear", lambda *_: 1 / 0)
        world.dictate()
    assert world.parts.feedback.notice is Fault.INTERNAL
    assert world.parts.history.latest(1).dictation == wire.Dictation("w7", typed=False, raw="w7")
    world.dictate()
    assert world.devices.typed == "w7"
