"""The typist's pauses, which are lower bounds, on a keyboard that only takes notes."""

import anyio
import pytest

from yazses.config import schema
from yazses.core.actions import Target
from yazses.core.commands.interpreter import Mode
from yazses.core.faults import YazsesError
from yazses.daemon.feedback import Feedback
from yazses.daemon.rulebook import Rulebook
from yazses.daemon.typist import Typist
from yazses.desktop.keyboard import Obstacle, Sent


class Desk:
    sees_focus = sees_keys = True

    def __init__(self, **sections):
        settings = schema.Settings(**sections)
        feedback = Feedback(schema.Feedback(notifications=False), tasks=None)
        self.typist = Typist(settings, self, Rulebook(settings, feedback), feedback, lambda: False)
        self.times = {}

    async def hear(self, utterance):
        await self.typist.hear(utterance, Target(1), Mode.EITHER, lambda _text: None)

    async def call(self, action):
        return action(self)

    def send(self, strokes, target):
        self.times |= {stroke.key: anyio.current_time() for stroke in strokes}
        return Sent(len(strokes))


async def test_enter_waits_for_the_burst_to_settle(home):
    desk = Desk()
    await desk.hear("x")
    await desk.hear("press enter")
    assert desk.times["enter"] - desk.times["x"] > 0.12


async def test_the_pace_is_a_setting(home):
    desk = Desk(injection=schema.Injection(key_delay_ms=30))
    await desk.hear("abc")
    assert desk.times["c"] - desk.times["a"] > 0.05


async def test_an_erase_that_had_to_wait_is_refused_if_the_user_typed_meanwhile(home):
    def user_is_typing(strokes, target):
        desk.typist.user_acted()
        return Sent(0, Obstacle.KEY_HELD)

    desk = Desk()
    await desk.hear("x")
    desk.send = user_is_typing
    with pytest.raises(YazsesError, match="Nothing was erased"):
        await desk.hear("scratch that")
