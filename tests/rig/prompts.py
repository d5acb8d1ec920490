"""Speak cases to the real daemon, at stand-ins for an agent's, a shell's and an editor's prompt."""

import re
import sys

from tests.rig.desktop import Desktop
from tests.rig.speech import spoken
from tests.rig.writing import CLOSING_PHRASE

PROGRAMS = {"agent": "codex", "shell": "bash", "gui": "nano"}
KEYS = {
    "\x1b[Z": "<SHIFT+TAB>",
    "\x1b[A": "<UP>",
    "\x1b[B": "<DOWN>",
    "\x1b": "<ESC>",
    "\r": "<ENTER>",
    "\t": "<TAB>",
    "\x03": "<CTRL+C>",
}
_PASTE = re.compile(r"\x1b\[200~(.*?)\x1b\[201~", re.DOTALL)


def dictated(cases, project, voices):
    """Return what each case's terminal received, and what was wanted."""
    plan = [(case, voice) for at, voice in enumerate(voices) for case in cases[at :: len(voices)]]
    sounds = [spoken(case.said, voice) for case, voice in plan]
    pairs = []
    with Desktop() as desktop:
        desktop.up().start_daemon(commands_closing_phrase=CLOSING_PHRASE, text_shell_lines="true")
        terminals = {
            target: desktop.screen.terminal(posing_as=name, folder=project, brackets=True)
            for target, name in PROGRAMS.items()
        }
        for (case, _), sound in zip(plan, sounds, strict=True):
            desktop.terminal = terminals[case.target]
            desktop.screen.focus(desktop.terminal)
            desktop.screen.tap("Shift_L")
            desktop.terminal.clear()
            pairs.append((shown(desktop.dictate(sound)), case.wanted))
            if pairs[-1][0] != case.wanted:
                print(f"  heard  {desktop.yazses('last', '--raw').stdout}", end="", file=sys.stderr)
    return pairs


def shown(received):
    """Write what a terminal received as the cases do."""
    text = _PASTE.sub(lambda paste: re.sub("[\r\n]", "\n", paste[1]), received)
    while text != (text := re.sub("[^\x7f]\x7f", "", text)):
        pass
    for sent, name in KEYS.items():
        text = text.replace(sent, name)
    return text.replace("\n", "<NL>")
