"""The models' scratch is given back when the daemon is idle, and never while words are awaited."""

import anyio
import pytest

from yazses import system
from yazses.daemon import memory
from yazses.dictation.events import ClipDone, Events, QuestionDone


@pytest.mark.parametrize(
    ("event", "times"), [(ClipDone(seconds=30), 1), (QuestionDone(), 1), (ClipDone(seconds=3), 0)]
)
async def test_it_waits_for_the_last_dictation_and_happens_once(monkeypatch, event, times):
    trimmed, busy, events = [], [True], Events()
    monkeypatch.setattr(memory, "TRIM_DELAY_S", 0.001)
    monkeypatch.setattr(system.memory, "return_free_memory", lambda: trimmed.append(True))
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(memory.MemoryTrimmer(events, lambda: bool(busy)).run)
        events.publish(event)
        await anyio.sleep(0.05)
        assert not trimmed
        busy.clear()
        with anyio.fail_after(10):
            while len(trimmed) < times:  # noqa: ASYNC110
                await anyio.sleep(0.01)
        await anyio.sleep(0.05)
        tasks.cancel_scope.cancel()
    assert len(trimmed) == times
