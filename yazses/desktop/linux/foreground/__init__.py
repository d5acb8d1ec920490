"""Find the program that reads the keys in a terminal's window."""

from yazses.desktop.linux.foreground.search import Terminal, in_pane, in_window, name_of

__all__ = ["Terminal", "in_pane", "in_window", "name_of"]
