"""Any line, through the guard on Enter, which runs on the daemon's loop and so must not wedge.

Nothing before or after a destructive command hides it, and a plain sentence is never held.
"""

import re

from yazses.characters import typable
from yazses.config.rules import load_grammar
from yazses.text.enter_guard import is_destructive

GRAMMAR = load_grammar("en", warn=print)
DESTRUCTIVE = "rm -rf build", "git push --force", "sudo dd if=a of=/dev/sda", "git reset --hard"


def check(data):
    line = typable(data.decode(errors="ignore"))
    command = DESTRUCTIVE[len(data) % len(DESTRUCTIVE)]
    unquoted = re.sub(r"""['"\\]""", "", line)
    if is_destructive(line, GRAMMAR):
        assert is_destructive(f"true && {line}", GRAMMAR)
    assert is_destructive(f"{command} ; {line}", GRAMMAR)
    assert is_destructive(f"{unquoted} ; {command}", GRAMMAR)
    sentence = " ".join(re.findall(r"[\w-]+", line))
    assert not is_destructive(f"Please explain {sentence}.", GRAMMAR)
