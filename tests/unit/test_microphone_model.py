"""Keys, speech, questions, hang-ups, lost devices and slow results, in any order.

The coordinator, recorder, phrase loop, pipeline, typist and asker are the real ones.
"""

from collections import Counter, defaultdict
from itertools import count

import anyio
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.rig.simulation import Simulation
from yazses import wire
from yazses.config import current, schema
from yazses.desktop.keyboard import Input
from yazses.dictation import states as mic
from yazses.dictation.machine import SHORTCUT_S
from yazses.faults import Fault, YazsesError, ungrouped

PER_HOUR = 4
pauses = st.sampled_from([0.7, 0.35, None, 0, 0.05, 2])
"""After an event. With None, the next comes in the same turn of the loop."""
reached = Counter()


class Microphone(RuleBasedStateMachine):
    world = None

    @initialize(by_hold_only=st.booleans(), latch=st.booleans())
    def start(self, by_hold_only, latch):
        self.world = Simulation(
            schema.Settings(
                mcp=schema.Mcp(True, PER_HOUR, by_hold_only),
                hotkey=schema.Hotkey(latch=latch),
                feedback=schema.Feedback(cues=False, notifications=False),
            )
        )
        self.coordinator, self.words, self.calls = self.world.parts.coordinator, count(1), []
        self.said = defaultdict(list)  # By clip.
        self.dictations, self.finished = set(), []  # Clips.
        self.answers, self.refusals = [], []

    def happens(self, event, pause, finishes=lambda hold: False):
        """`finishes` says whether, by the manual, the event ends that hold with its words meant."""

        async def now():
            before = self.coordinator.state
            if isinstance(before, mic.Holding) and finishes(before):
                self.finished.append(before.clip)
            event()
            unasked = isinstance(before, mic.Idle) or before == mic.Speaking(question=False)
            if unasked and self.coordinator.holding:
                self.dictations.add(self.coordinator.state.clip)

        self.world.start(now())
        self.pause(pause)

    def key(self, which, pause, finishes=lambda hold: False):
        self.happens(lambda: self.world.on_input(which), pause, finishes)

    @rule(pause=pauses)
    def pause(self, pause):
        if pause is not None:
            self.world.run(pause)

    @rule(pause=pauses)
    def press(self, pause):
        self.key(Input.HOTKEY_DOWN, pause, lambda hold: hold.trigger is not mic.Trigger.KEY)

    @rule(pause=pauses)
    def release(self, pause):
        def was_held(hold):
            return (
                hold.trigger is mic.Trigger.KEY and anyio.current_time() - hold.since >= SHORTCUT_S
            )

        self.key(Input.HOTKEY_UP, pause, was_held)

    @rule(pause=pauses)
    def hold_and_speak(self, pause):
        self.press(0.35)
        self.speak(0.05)
        self.release(pause)

    @rule(which=st.sampled_from([Input.SHIFT, Input.OTHER]), pause=pauses)
    def another_key(self, which, pause):
        self.key(which, pause)

    @rule(action=st.sampled_from(["start", "stop", "toggle", "cancel"]), pause=pauses)
    def record(self, action, pause):
        stops = action in ("stop", "toggle")
        self.happens(lambda: self.coordinator.record(action), pause, lambda _: stops)

    @rule(pause=pauses)
    def speak(self, pause):
        self.world.run()
        if (
            clip := getattr(self.coordinator.state, "clip", None)
        ) and self.world.microphone.plugged:
            assert self.world.microphone.on_block, "a clip is open, but not the microphone"
            self.world.microphone.hear(word := next(self.words), frames=12)
            self.said[clip].append(f"w{word}")
        self.world.run(pause or 0)

    @rule(back_after=st.sampled_from([0, 3, None]))
    def lose_the_device(self, back_after):
        self.world.run()
        self.happens(self.world.microphone.unplug, back_after or 0, lambda _: True)
        self.world.microphone.plugged = back_after is not None

    @precondition(lambda self: not self.world.microphone.plugged)
    @rule()
    def find_the_device(self):
        self.world.microphone.plugged = True

    @rule(slow=st.booleans())
    def decode(self, slow):
        gate = self.world.decoder.may_finish
        gate.clear() if slow else gate.set()

    @rule(kind=st.sampled_from(["ask", "say", "no speaker"]), pause=pauses)
    def call(self, kind, pause):
        async def ignore(_update):
            pass

        async def call():
            try:
                with anyio.CancelScope() as scope:
                    self.calls.append(scope)
                    if kind == "say":
                        await self.world.asker.say("Done.")
                    else:
                        answer = await self.world.asker.ask(wire.Ask("Why?", 3), ignore)
                        self.answers += answer.text.split()
            except* YazsesError as errors:
                self.refusals.append(ungrouped(errors).fault)
            self.calls.remove(scope)

        self.world.player.works = kind != "no speaker"
        self.world.start(call())
        self.pause(pause)

    @rule(held=st.booleans(), pause=pauses)
    def ask_and_answer(self, held, pause):
        self.call("ask", 0.7)
        self.hold_and_speak(pause) if held else self.speak(pause)

    @rule(kind=st.sampled_from(["ask", "say"]), after=st.sampled_from([0.2, 0, 0.55]), pause=pauses)
    def talk_over_the_voice(self, kind, after, pause):
        self.call(kind, after)
        self.hold_and_speak(pause)

    @precondition(lambda self: self.calls)
    @rule(pause=pauses)
    def hang_up(self, pause):
        self.happens(self.calls[0].cancel, pause)

    def words_of(self, clips):
        return [word for clip in clips for word in self.said[clip]]

    @property
    def owed(self):
        return self.words_of(clip for clip in self.finished if clip in self.dictations)

    @invariant()
    def only_finished_dictations_are_typed_and_in_order(self):
        typed = self.world.devices.typed.replace(" ", "")
        assert "".join(self.owed).startswith(typed)

    @invariant()
    def no_dictation_reaches_an_agent(self):
        assert not set(self.answers) & set(self.words_of(self.dictations))

    @invariant()
    def the_voice_is_silent_while_a_clip_is_open(self):
        assert not (self.world.player.sounding and getattr(self.coordinator.state, "clip", None))

    def teardown(self):
        if self.world:
            try:
                self.come_to_rest()
            finally:
                self.world.close()

    def come_to_rest(self):
        """The user lets go, and nobody does anything more."""
        self.world.run()
        self.find_the_device()
        self.decode(slow=False)
        self.release(1)
        if self.coordinator.holding:
            self.record("stop", 0)
        self.world.run(6)
        assert isinstance(self.coordinator.state, mic.Idle) and not self.world.microphone.on_block
        assert not self.calls and not self.world.parts.pipeline.pending
        assert self.world.devices.typed.replace(" ", "") == "".join(self.owed)
        kept = " ".join(each.dictation.text for each in self.world.parts.history.entries).split()
        assert not set(kept) & set(self.answers)
        reached.update(typed=len(self.owed), answered=len(self.answers))
        reached.update(self.refusals)

        for _ in range(PER_HOUR + 1):  # What is left of the budget is exactly what made no sound.
            self.call("ask", 0.2)
            self.record("cancel", 0.5)
        questions = sum(map(bool, self.world.player.labels))
        assert (questions, self.refusals[-1]) == (PER_HOUR, Fault.BUDGET_SPENT)


@pytest.fixture
def rules_read_once(home, monkeypatch):
    rules = current.load_rules(schema.Settings(), pytest.fail)
    monkeypatch.setattr(current, "load_rules", lambda *_: rules)
    monkeypatch.setattr(current, "fingerprint", list)


def test_the_microphone_closes_and_every_word_goes_where_it_was_meant(rules_read_once, caplog):
    run_state_machine_as_test(Microphone, settings=settings(stateful_step_count=30))
    assert [record.message for record in caplog.records if record.exc_info] == []
    assert {"typed", "answered", Fault.BUSY, Fault.INTERRUPTED} <= set(+reached)
