"""Names are read in a real child process, beside a clip that never waits for them."""

import asyncio
import contextlib
import logging
import os

import anyio
import pytest

from tests.rig.repositories import repository, write
from yazses.actions import Program
from yazses.config.schema import Settings, VocabularySettings
from yazses.dictation import repositories as module
from yazses.dictation.clip import Clip
from yazses.dictation.states import Purpose
from yazses.text.names import Index, Names
from yazses.text.vocabulary import Vocabulary


@contextlib.asynccontextmanager
async def running():
    """At the end, it waits for all work in the background."""
    async with anyio.create_task_group() as tasks:
        yield module.Repositories(tasks)


async def hold(repositories, folder, kind="shell", *, on=True, until=None):
    """Return the function that gives the clip's names."""
    clip = Clip(1, Purpose.DICTATION, Settings(vocabulary=VocabularySettings(on)))
    with repositories.following(clip) as names:
        await anyio.wait_all_tasks_blocked()
        clip.program = Program("bash", kind, str(folder))
        clip.changes.announce()
        await anyio.wait_all_tasks_blocked()
        while repositories._finders.borrowed_tokens or (until and not until(names())):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        await anyio.wait_all_tasks_blocked()
    return names


def knows(names, name):
    text = f"The {name.replace('_', ' ')} function."
    return name in [each.term for each in names.suggest(text, Vocabulary())]


@pytest.fixture
def reads(monkeypatch):
    """The name of each folder that is read, with no child."""

    async def read_names(root):
        folders.append(root.name)
        return Names(Index.of(["some_name"]))

    folders = []
    monkeypatch.setattr(module, "read_names", read_names)
    return folders


async def test_the_first_clip_gets_the_names_and_a_later_one_gets_new_names(tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    root = repository(tmp_path / "quokka")
    async with running() as repositories:
        assert knows((await hold(repositories, root, until=len))(), "load_grammar")
        write(root, {"new.py": "save_grammar"})
        repositories._known[root].stale_at = 0
        names = await hold(repositories, root, "agent")
        assert knows(names(), "load_grammar")
    assert knows(names(), "save_grammar")
    assert "names" in caplog.text and "grammar" not in caplog.text and "quokka" not in caplog.text


async def test_fresh_names_are_not_read_again_and_the_least_used_are_forgotten(
    tmp_path, reads, monkeypatch
):
    monkeypatch.setattr(module, "MOST_REMEMBERED", 2)
    async with running() as repositories:
        for name in "abacab":
            await hold(repositories, repository(tmp_path / name))
    assert reads == list("abcb")


async def test_nothing_is_read_for_other_programs_or_folders_or_when_it_is_off(tmp_path, reads):
    async with running() as repositories:
        for kind in ("editor", "password", "unknown", "shell"):
            await hold(repositories, repository(tmp_path / kind), kind)
        await hold(repositories, repository(tmp_path / "off"), on=False)
        assert not (await hold(repositories, tmp_path))()
    assert reads == ["shell"]


@pytest.mark.posix
async def test_a_child_gives_way_and_is_killed_if_it_hangs(tmp_path, monkeypatch, caplog):
    async def open_process(_command, **options):
        children.append(await real(["sleep", "600"], **options))
        return children[0]

    real, children = anyio.open_process, []
    monkeypatch.setattr(anyio, "open_process", open_process)
    monkeypatch.setattr(module, "GIVE_UP_S", 3)
    async with running() as repositories:
        names = await hold(repositories, repository(tmp_path), until=lambda _names: children)
        assert os.getpriority(os.PRIO_PROCESS, children[0].pid) == 19
    assert children[0].returncode == -9 and not names()
    assert "not read: TimeoutError" in caplog.text
