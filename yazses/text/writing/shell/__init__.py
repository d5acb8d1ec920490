"""Write speech as a shell line, and tell such a line from a sentence."""

from yazses.text.writing.shell.line import shell_line
from yazses.text.writing.shell.sentences import is_sentence

__all__ = ["is_sentence", "shell_line"]
