"""The parts of the dictation table that time finding a program, pasting, and indexing its names."""

import contextlib
import os
import time
from unittest import mock

import numpy as np

from tests.bench.bench import ratio_row
from tests.bench.dictating import Run, dictate, row
from tests.bench.latency import SIXTH
from tests.bench.names import make_repository
from tests.rig.processes import wait_until
from tests.rig.screen import reader
from tests.rig.tmux import Tmux
from yazses.config.rules import load_grammar
from yazses.config.schema import Hotkey, Settings
from yazses.desktop.linux.backends import open_keyboard
from yazses.desktop.watcher import UserKeys
from yazses.dictation.targeting import _examine

SEARCHES = 200
THIRD = slice(None, None, 3)


def finding(bench):
    """Of the two searches that a dictation makes, only this second one comes after the release."""
    desktop, grammar = bench.desktop, load_grammar("en", print)
    agent = reader(desktop.root / "agent", "codex")
    with Tmux(desktop) as tmux, mock.patch.dict(os.environ, desktop.env):
        in_tmux = "tmux", "-S", tmux.socket, "new-session", *agent
        unwatched = Settings(hotkey=Hotkey(backend="none"))
        keyboard = open_keyboard(unwatched, lambda _input: None, UserKeys())
        for name, command in (("xterm", agent), ("tmux in xterm", in_tmux)):

            def search():
                return _examine(keyboard.focus(), Settings(), grammar, keyboard)

            with _focused(desktop, *command):
                wait_until(lambda: search().target.kind == "agent", "the agent")
                median = np.median([_seconds(search) for _ in range(SEARCHES)])
            row(f"Finding the program, in {name}", f"{median * 1e3:.1f} ms", "", "", "", "5 ms")
        keyboard.close()


def pasting(bench):
    with _focused(bench.desktop, posing_as="codex"):
        pasted = dictate(bench.desktop, bench.clips[THIRD])
    ratio_row("Median, pasted into an agent", pasted.median, bench.plain[THIRD].median, "typed")


def indexing(bench):
    """The repository has a new path for each clip, so that it is indexed during each."""
    desktop, run = bench.desktop, Run()
    root = make_repository(desktop.root / "repository")
    os.sync()
    with _focused(desktop, folder=root):
        for count, clip in enumerate(bench.clips[SIXTH], _indexed(desktop) + 1):
            root = root.rename(root.with_name(f"repository-{count}"))
            run.seconds += dictate(desktop, [clip]).seconds
            wait_until(lambda count=count: _indexed(desktop) >= count, "the index", 150)
    measure = "Median, while 50,000 files are indexed"
    ratio_row(measure, run.median, bench.plain[SIXTH].median, "the plain run")


@contextlib.contextmanager
def _focused(desktop, *command, **options):
    usual, desktop.terminal = desktop.terminal, desktop.screen.terminal(*command, **options)
    try:
        yield
    finally:
        desktop.terminal.close()
        desktop.terminal = usual
        desktop.screen.focus(usual)


def _indexed(desktop):
    return desktop.log_file.read_text().count("a repository has")


def _seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
