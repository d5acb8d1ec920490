"""Finding a terminal's program as Windows and macOS do, among real processes."""

import contextlib
import os
import subprocess
import sys
from functools import partial

import psutil
import pytest

from yazses.actions import Window
from yazses.config.rules import role_of
from yazses.desktop.portable import foreground
from yazses.desktop.readers import name_in

START_THE_REST = """
import subprocess, sys
if rest := sys.argv[1:]:
    subprocess.run([sys.executable, *rest])
else:
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def tab(tmp_path):
    """Start scripts with these names, each the parent of the next. Return the first's pid."""

    def start(*names):
        for name in names:
            (tmp_path / name).write_text(START_THE_REST)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        first = subprocess.Popen([sys._base_executable, *names], cwd=tmp_path, **pipes)
        stack.enter_context(first).stdout.readline()
        return first.pid

    with contextlib.ExitStack() as stack:
        yield start


@pytest.fixture
def roles(terminal):
    return partial(role_of, grammar=terminal.rules.grammar)


@pytest.mark.parametrize(
    ("names", "program", "kind"),
    [
        (["powershell"], "powershell", "shell"),
        (["cmd", "codex", "pwsh"], "codex", "agent"),
        (["zsh", "sudo"], "sudo", "password"),
        (["pwsh", "newagent", "cmd"], "newagent", "unknown"),
        (["pwsh", "notepad"], "notepad", "unknown"),  # The keys may still go to the shell.
    ],
)
def test_the_only_tabs_program_is_found(tab, roles, tmp_path, names, program, kind):
    found = foreground.in_window(Window(1, tabs=(tab(*names),)), "terminals", roles)
    assert (found.program.name, found.program.kind, found.is_certain) == (program, kind, True)
    assert tmp_path.samefile(found.program.folder) and not found.takes_line_breaks()


def test_among_tabs_the_title_gives_only_a_guess(tab, roles):
    tabs = tab("pwsh"), tab("cmd", "claude")
    found = foreground.in_window(Window(1, "✳ Claude Code", tabs=tabs), "terminals", roles)
    assert (found.program.name, found.is_certain) == ("claude", False)


def test_an_ide_counts_as_a_terminal_that_takes_no_line_break(roles):
    found = foreground.in_window(Window(os.getpid()), "ides", roles)
    assert not found.is_certain and not found.takes_line_breaks()
    assert foreground.in_window(Window(os.getpid()), "", roles) is None


def test_a_hook_leads_to_the_same_terminal_as_the_window(tab, roles):
    first = tab("pwsh", "codex", "codex", "hook")
    hook = psutil.Process(first).children(recursive=True)[-1]
    by_window = foreground.in_window(Window(1, tabs=(first,)), "terminals", roles)
    assert foreground.of_agent("codex", hook.pid, "", roles).tty == by_window.tty


def test_a_windows_path_names_its_program():
    assert name_in(r"C:\Program Files\PowerShell\7\PWSH.EXE") == "pwsh"
