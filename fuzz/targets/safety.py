"""Any line, through the guard on Enter, which runs on the daemon's loop and so must not wedge.

Nothing before or after a destructive command hides it, and a plain sentence is never held. A shell
is guarded at least as well as an unknown program, and an agent or an editor only after a `!`.
Words that are quoted for a shell come back as they were.
"""

import re
import shlex

from yazses.characters import typable
from yazses.config.rules import load_grammar
from yazses.text.enter_guard import is_destructive
from yazses.text.shell_line import split

GRAMMAR = load_grammar("en", warn=print)
DESTRUCTIVE = "rm -rf build", "git push --force", "sudo dd if=a of=/dev/sda", "git reset --hard"


def check(data):
    line = "\n".join(map(typable, data.decode(errors="ignore").split("\n")))
    command = DESTRUCTIVE[len(data) % len(DESTRUCTIVE)]
    unquoted = re.sub(r"""['"\\]""", "", line)

    in_a_shell = is_destructive(line, GRAMMAR, "shell")
    assert in_a_shell or not is_destructive(line, GRAMMAR)
    if not re.match(r"\s*:?!", line):
        assert not in_a_shell or is_destructive(f"true && {line}", GRAMMAR, "shell")
        escape, kind = ("!", "agent") if len(data) % 2 else (":!", "editor")
        assert is_destructive(escape + line, GRAMMAR, kind) == in_a_shell
        assert not is_destructive(line, GRAMMAR, "agent")

    assert is_destructive(f"{command} ; {line}", GRAMMAR)
    assert is_destructive(unquoted + (" ; " if len(data) % 3 else "\n") + command, GRAMMAR)
    sentence = " ".join(re.findall(r"[\w-]+", line))
    assert not is_destructive(f"Please explain this {sentence}.", GRAMMAR)

    words = line.split(" ")
    [read] = split(shlex.join(words))
    assert (read.words, read.redirects, read.inner) == (words, [], [])
