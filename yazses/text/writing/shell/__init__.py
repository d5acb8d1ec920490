"""Write speech as a shell line, and tell such a line from a sentence."""

from yazses.text.writing.shell.glued import after_shell
from yazses.text.writing.shell.line import shell_line
from yazses.text.writing.shell.sentences import is_sentence

__all__ = ["after_shell", "is_sentence", "shell_line"]
