"""What the daemon does with a microphone that is odd, or open for long, on a simulated clock."""

import contextlib

import pytest

from tests.rig import simulation
from yazses import wire
from yazses.config import schema
from yazses.desktop.keyboard import Input

QUIET = schema.Feedback(cues=False, notifications=False)


@pytest.fixture
def world(home):
    settings = schema.Settings(mcp=schema.Mcp(ask_human=True), feedback=QUIET)
    with contextlib.closing(simulation.Simulation(settings)) as world:
        yield world


def key(world, which, seconds):
    async def now():
        world.on_input(which)

    world.start(now())
    world.run(seconds)


@pytest.mark.parametrize(("score", "readings"), [(0.4, False), (0.9, True)])
def test_the_daemon_decodes_no_faint_sound(world, monkeypatch, score, readings):
    monkeypatch.setattr(simulation.Detector, "VOICE", score)
    key(world, Input.HOTKEY_DOWN, 0.5)
    world.microphone.hear(7, frames=30)
    key(world, Input.HOTKEY_UP, 2)
    assert bool(world.recognizer.readings) == readings


def test_a_key_that_stays_down_does_not_keep_a_question_past_the_cap(world):
    async def ignore(_update):
        pass

    asked = world.start(world.asker.ask(wire.Ask("Why?", timeout_s=5), ignore))
    world.run(1)
    key(world, Input.HOTKEY_DOWN, wire.LONGEST_ANSWER_S - 2)
    assert world.microphone.on_block
    world.run(3)
    assert not world.microphone.on_block and asked.result().outcome == "no_answer"
