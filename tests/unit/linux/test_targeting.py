"""Real processes on real pseudo-terminals, in a window that only a fake keyboard knows of."""

import contextlib
import math
import subprocess
import sys

import pytest

from yazses.actions import Erase, Profile, Program, Target, Window
from yazses.config.rules import load_grammar
from yazses.config.schema import Settings
from yazses.dictation.targeting import _examine
from yazses.faults import Fault

GRAMMAR = load_grammar("en", pytest.fail)
PASTED = Profile("real_paste", "real_paste")
IN_DOUBT = Profile("real_paste", "if_bracketed")
TERMINAL = """
import os, pty, sys
for script in sys.argv[1:]:
    pid, terminal = pty.fork()
    if not pid:
        os.chdir(os.path.dirname(script))
        os.execv(sys.executable, [sys.executable, "-S", script])
    os.read(terminal, 1)
print(flush=True)
sys.stdin.read()
"""
RAW = "import os, tty; tty.setraw(0); os.write(1, b'.'); os.read(0, 1)"
ASKING = "import getpass; getpass.getpass()"


class Keyboard:
    sees_focus = sees_keys = has_clipboard = True

    def __init__(self, pid=0):
        self.window = Window(pid)

    def behind(self, _target):
        return self.window

    def can_paste(self):
        return self.has_clipboard


@pytest.fixture
def tabs(tmp_path):
    """Open a terminal with a tab for each script, and return the keyboard that is in its window."""

    def open_with(**scripts):
        for name, text in scripts.items():
            (tmp_path / f"{name}-folder").mkdir()
            (tmp_path / f"{name}-folder" / name).write_text(text)
        files = [tmp_path / f"{name}-folder" / name for name in scripts]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        terminal = subprocess.Popen([sys.executable, "-c", TERMINAL, *files], **pipes)
        stack.enter_context(terminal).stdout.readline()
        return Keyboard(terminal.pid)

    with contextlib.ExitStack() as stack:
        yield open_with


def examine(keyboard, application="konsole", earlier=None):
    return _examine(earlier or Target(1, application), Settings(), GRAMMAR, keyboard)


@pytest.mark.parametrize(
    ("name", "kind", "profile"),
    [
        ("codex", "agent", PASTED),
        ("nano", "editor", PASTED),
        ("zsh", "shell", Profile("keys", "paste")),
        ("dash", "shell", Profile("keys", "if_bracketed")),
        ("ssh", "unknown", IN_DOUBT),
    ],
)
def test_the_only_tab_gets_what_fits_its_program(tabs, tmp_path, name, kind, profile):
    to = examine(tabs(**{name: RAW}))
    assert to.target.program == Program(name, kind, str(tmp_path / f"{name}-folder"))
    assert (to.target.kind, to.profile, to.refusal) == (kind, profile, None)


@pytest.mark.parametrize(("title", "name"), [("Codex", "codex"), ("me: ~/bash-folder", "bash")])
def test_among_tabs_the_title_gives_a_guess_that_never_gets_keys(tabs, title, name):
    keyboard = tabs(codex=RAW, bash=RAW)
    keyboard.window = Window(keyboard.window.pid, title)
    to = examine(keyboard)
    assert (to.target.program.name, to.target.kind, to.profile) == (name, "unknown", IN_DOUBT)


def test_a_tab_that_asks_for_a_password_stops_the_text_unless_the_title_names_another(tabs):
    keyboard = tabs(codex=RAW, deploy=ASKING)
    assert examine(keyboard).refusal is Fault.PASSWORD_PROMPT
    keyboard.window = Window(keyboard.window.pid, "codex")
    assert examine(keyboard).refusal is None


def test_the_shell_in_an_ide_may_not_have_the_focus(tabs):
    to = examine(tabs(bash=RAW), "code")
    assert (to.target.kind, to.profile) == ("unknown", PASTED)


def test_where_the_focus_is_hidden_another_terminal_gets_nothing(tabs):
    first, second = tabs(codex=RAW), tabs(bash=RAW)
    assert examine(second, earlier=examine(first).target).refusal is Fault.FOCUS_MOVED


def test_where_the_focus_is_hidden_even_a_shell_gets_a_paste(tabs):
    for keyboard in (tabs(bash=RAW), Keyboard()):
        keyboard.sees_focus = False
        assert examine(keyboard, "").profile.delivery == "real_paste"


def test_with_no_clipboard_only_a_known_program_gets_typed_brackets(tabs):
    known, unknown = tabs(codex=RAW), tabs(ssh=RAW)
    known.has_clipboard = unknown.has_clipboard = False
    assert examine(known).profile == Profile("paste", "paste")
    assert examine(unknown).profile == Profile("keys", "space")


def test_a_shell_that_is_collecting_a_line_gets_no_line_break(tabs):
    assert examine(tabs(bash="input('.')")).profile == Profile("keys", "space")


@pytest.mark.parametrize(
    ("name", "kind", "longest"),
    [("claude", "agent", 500), ("opencode", "agent", 150), ("nano", "editor", math.inf)],
)
def test_a_paste_that_an_agent_has_folded_is_not_erased(terminal, name, kind, longest):
    terminal.target, terminal.profile = Target(1, "", "tty", Program(name, kind)), PASTED
    size = min(longest, 1000)
    assert terminal.hear("x" * size, "Scratch that.") == [Erase(size)]
    terminal.hear("x" * (size + 1), "Scratch that.")
    assert terminal.told == ([] if kind == "editor" else [Fault.CANNOT_ERASE])


def test_nothing_is_erased_in_an_editor_that_may_be_in_its_normal_mode(terminal):
    terminal.target, terminal.profile = Target(1, "", "tty", Program("vim", "editor")), PASTED
    terminal.hear("Hello world.", "Scratch that.", "Correct world to there.")
    assert (terminal.text, terminal.told) == ("Hello world.", [Fault.CANNOT_ERASE] * 2)
