"""The history in the daemon's real parts on a simulated clock, with a real store."""

import contextlib
import time

import pytest

from tests.unit.test_listening import ASKING, QUIET, World
from yazses import paths, wire
from yazses.actions import LOCK_SCREEN
from yazses.config import schema
from yazses.daemon.history_methods import HistoryMethods
from yazses.faults import Fault, YazsesError
from yazses.history.store import DAY_S, Store


@pytest.fixture
def start(home):
    def start(days=None, **sections):
        if days is not None:
            sections["history"] = schema.History(days)
        world = World(schema.Settings(feedback=QUIET, **sections))
        stack.enter_context(contextlib.closing(world)).start(world.parts.history.run())
        return world

    with contextlib.ExitStack() as stack:
        yield start


def result(world, coroutine):
    task = world.start(coroutine)
    world.run(1)
    return task.result()


def past(text, days_ago=0):
    when = time.time() - days_ago * DAY_S
    return wire.PastDictation(int(when * 1e3), when, text, text, True, "foot", "claude")


def stored(search=""):
    return [each.text for each in Store().find(search, None, 100)]


def on_the_disk():
    return b"".join(file.read_bytes() for file in paths.state_dir().glob("*"))


def test_by_default_no_dictation_reaches_the_disk(start):
    (world := start()).dictate()
    assert [each.text for each in result(world, world.parts.history.find("", None, 9))] == ["w7"]
    assert on_the_disk() == b""


def test_commands_and_answers_are_not_stored(start):
    world = start(days=1, mcp=ASKING)
    for said in ("Keep this.", "Press enter."):
        world.always_hears(said)
        world.dictate()
    world.always_hears("An answer.")
    asked = world.ask()
    world.dictate()
    assert (asked.result().text, stored()) == ("An answer.", ["Keep this."])


def test_what_is_said_to_a_lock_screen_stays_off_the_disk(start):
    async def locked():
        return LOCK_SCREEN

    world = start(days=1)
    world.parts.delivery.focus = locked
    world.dictate()
    assert (world.parts.history.latest(1).dictation.text, on_the_disk()) == ("w7", b"")


def test_a_search_wants_every_word_in_any_case_and_has_no_wildcards(home):
    texts = "Déjà vu at the STRASSE", "100% of the tests", "日本語のテスト"
    Store().save([past(text, days) for days, text in enumerate(texts)], 9)
    found = [stored(search) for search in ("straße deja", "%", "_", "本語", "the", "vu tests")]
    assert found == [[texts[0]], [texts[1]], [], [texts[2]], list(texts[:2]), []]


def test_pages_of_stored_and_unstored_dictations_miss_and_repeat_none(start):
    Store().save([past(f"old {days}", days) for days in (1, 2, 3)], 9)
    (world := start(days=0)).dictate()
    first = result(world, world.parts.history.find("", None, 2))
    second = result(world, world.parts.history.find("", first[-1].id, 9))
    assert [each.text for each in first + second] == ["w7", "old 1", "old 2", "old 3"]


@pytest.mark.parametrize("days", [7, 0])
def test_expired_words_are_overwritten_even_after_storing_is_turned_off(start, days):
    Store().save([past("ancient words", 8), past("recent words", 6)], 7)
    start(days).run(1)
    assert (stored(), b"ancient" in on_the_disk()) == (["recent words"], False)


def test_a_damaged_store_is_told_once_costs_no_word_and_can_be_cleared(start, caplog):
    paths.make_private(paths.state_dir())
    paths.history_file().write_bytes(b"not a database, " * 99)
    (world := start(days=1)).dictate()
    world.dictate()
    assert (world.devices.typed, caplog.text.count("--clear")) == ("w7 w7", 1)
    result(world, world.parts.history.clear())
    world.dictate()
    assert stored() == ["w7"]


def test_a_retry_that_fails_keeps_the_sound_for_another(start):
    async def retry():
        try:
            return (await HistoryMethods(world.parts).retry(wire.Retry(), None)).text
        except YazsesError as error:
            return error.fault

    world = start(days=1)
    world.decoder.decode = lambda *_: 1 / 0
    world.dictate()
    assert result(world, retry()) is Fault.RETRY_FAILED
    del world.decoder.decode
    assert [result(world, retry()) for _ in range(2)] == ["w7", Fault.NOTHING_TO_RETRY]
    assert (stored(), world.devices.typed) == (["w7"], "")
