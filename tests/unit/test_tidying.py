"""The models' scratch is given back when the daemon is idle, and never while words are awaited."""

from types import SimpleNamespace

import anyio

from yazses.changes import Changes
from yazses.config.schema import Settings
from yazses.core.microphone.terms import Fate, Purpose
from yazses.daemon import dictation
from yazses.daemon.clip import Clip


async def nothing(*_):
    return ""


def test_it_waits_for_the_last_dictation_and_happens_once(monkeypatch):
    tidied = []
    monkeypatch.setattr(dictation, "TIDY_AFTER_S", 0.001)
    monkeypatch.setattr(dictation, "return_free_memory", lambda: tidied.append(True))

    async def scene():
        listener, typist = SimpleNamespace(words=nothing), SimpleNamespace(focus=nothing)
        feedback = SimpleNamespace(changes=Changes())
        dictations = dictation.Dictations(Settings(), listener, typist, feedback)
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(dictations.keep_tidy)
            dictations.add(clip := Clip(1, next(iter(Purpose))))
            dictations.tidy_later()
            await anyio.sleep(0.05)
            assert not tidied
            clip.release(Fate.DROP)
            await dictations.deliver(clip)
            with anyio.fail_after(10):
                while not tidied:  # noqa: ASYNC110
                    await anyio.sleep(0.01)
            await anyio.sleep(0.05)
            tasks.cancel_scope.cancel()

    anyio.run(scene)
    assert tidied == [True]
