"""Find the program that reads the keys in a terminal's window."""

from yazses.desktop.linux.foreground.agents import is_in_front, of_agent, pane_of
from yazses.desktop.linux.foreground.search import Terminal, in_pane, in_window, name_of
from yazses.desktop.linux.tmux.server import Pane

__all__ = [
    "Pane", "Terminal", "in_pane", "in_window", "is_in_front", "name_of", "of_agent", "pane_of",
]  # fmt: skip
