"""Which process owns the focused window, under a real, headless sway."""

import os
import signal
from unittest import mock

import pytest

from tests.rig.processes import wait_until
from tests.rig.wayland import Sway
from yazses.actions import Window
from yazses.desktop.linux.wayland.focus import focused_window


@pytest.fixture
def sway(bare):
    with Sway(bare) as compositor, mock.patch.dict(os.environ, compositor.up().env, clear=True):
        yield compositor


def titled(sway, title):
    return sway.terminal("sh", "-c", r'printf "\033]2;%s\007" "$0"; exec sleep 600', title)


def wait_for(window):
    wait_until(lambda: focused_window() == window, lambda: (window, focused_window()))


def test_sway_names_the_terminal_that_has_the_focus(sway):
    terminals = {title: titled(sway, title) for title in ('vim "a}.py"', "✳ déjà vu")}
    for title, terminal in terminals.items():
        sway.focus(terminal)
        assert focused_window().pid == terminal.process.pid
        wait_for(Window(terminal.process.pid, title))


@pytest.mark.parametrize("command", ["floating enable", "fullscreen", "splitv; layout tabbed"])
def test_sway_names_a_terminal_wherever_it_is_placed(sway, command):
    sway.terminal()
    terminal = sway.terminal()
    sway.run("swaymsg", command)
    assert focused_window().pid == terminal.process.pid


@pytest.mark.parametrize("command", ["workspace empty", "focus parent", "move scratchpad"])
def test_no_window_is_named_when_none_has_the_focus(sway, command):
    sway.terminal()
    sway.run("swaymsg", command)
    assert focused_window() == Window()


def test_a_frozen_sway_names_no_window_until_it_runs_again(sway):
    terminal = sway.terminal()
    sway.server.send_signal(signal.SIGSTOP)
    try:
        assert focused_window() == Window()
    finally:
        sway.server.send_signal(signal.SIGCONT)
    assert focused_window().pid == terminal.process.pid
