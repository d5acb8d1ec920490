"""The typist's pauses, which are lower bounds, on a keyboard that only takes notes."""

import anyio
import pytest

from yazses.actions import Target, Window
from yazses.config import schema
from yazses.config.current import Configuration
from yazses.desktop.keyboard import Input, Obstacle, Sent
from yazses.dictation.clip import Clip
from yazses.dictation.delivery import Delivery
from yazses.dictation.events import Events
from yazses.dictation.feedback import Feedback
from yazses.dictation.states import Purpose
from yazses.dictation.targeting import Targeting
from yazses.dictation.typist import Typist
from yazses.faults import YazsesError
from yazses.wire import Dictation


class Devices:
    sees_focus = sees_keys = True

    def __init__(self, **sections):
        self.settings = schema.Settings(feedback=schema.Feedback(notifications=False), **sections)
        config, self.events, self.times = Configuration(self.settings), Events(), {}
        feedback = Feedback(config, self.events, tasks=None)
        parts = Targeting(config, feedback, self), Typist(self.events, self)
        self.delivery = Delivery(config, self.events, feedback, *parts)

    async def hear(self, said):
        clip = Clip(1, Purpose.DICTATION, self.settings)
        await self.delivery.finish(clip, Dictation(said, typed=False), Target(1), begun="")

    async def focus(self):
        return Target(1)

    async def call(self, action):
        return action(self)

    def behind(self, target):
        return Window()

    def can_paste(self):
        return False

    def send(self, strokes, target):
        self.times |= {stroke.key: anyio.current_time() for stroke in strokes}
        return Sent(len(strokes))


async def test_enter_waits_for_the_burst_to_settle(home):
    desk = Devices()
    await desk.hear("x")
    await desk.hear("press enter")
    assert desk.times["enter"] - desk.times["x"] > 0.12


async def test_the_pace_is_a_setting(home):
    desk = Devices(injection=schema.Injection(key_delay_ms=30))
    await desk.hear("abc")
    assert desk.times["c"] - desk.times["a"] > 0.05


async def test_an_erase_that_had_to_wait_is_refused_if_the_user_typed_meanwhile(home):
    def user_is_typing(strokes, target):
        desk.events.publish(Input.OTHER)
        return Sent(0, Obstacle.KEY_HELD)

    desk = Devices()
    await desk.hear("x")
    desk.send = user_is_typing
    with pytest.raises(YazsesError, match="Nothing was erased"):
        await desk.hear("scratch that")
