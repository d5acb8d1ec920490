"""Code, second thoughts and corrections, from real speech to a real terminal."""

import json
import sys

import pytest

from tests.rig import writing
from tests.rig.desktop import Desktop
from tests.rig.processes import wait_until
from tests.rig.prompts import shown

REWRITER = r"""
import time
text = input()
time.sleep(60 * ("slow" in text))
print(text.upper() + "\r\x1b")
"""


@pytest.fixture(scope="module")
def shared():
    with Desktop() as desktop:
        desktop.project = writing.project(desktop.root / "project")
        yield desktop.up().start_daemon(text_shell_lines="true")


@pytest.fixture
def agent(desk):
    options = {"posing_as": "codex", "folder": desk.project, "brackets": True}
    usual, desk.terminal = desk.terminal, desk.screen.terminal(**options)
    yield desk
    desk.terminal.close()
    desk.terminal = usual


def test_an_agent_gets_code_and_no_second_thoughts_and_the_original_is_kept(agent):
    agent.dictate("Good morning.")
    wait_until(lambda: "a repository has" in agent.log_file.read_text(), "the names", 120)
    agent.dictate("Make the button green, I mean blue.")
    assert "green" in agent.yazses("last", "--raw").stdout
    assert agent.yazses("last").stdout == "Make the button blue.\n"
    agent.dictate("The parse config file function ignores comments.")
    received = agent.dictate("Never use dash dash force. New line. Do not touch the tests.")
    assert shown(received) == (
        "Good morning. Make the button blue. The parse_config_file function ignores comments. "
        "Never use --force.<NL>Do not touch the tests."
    )


def test_a_correction_is_made_on_the_screen_and_remembered_when_asked(agent):
    agent.dictate("It only breaks on Mondays.")
    assert shown(agent.dictate("Correct Mondays to Tuesdays.")) == "It only breaks on Tuesdays."
    assert agent.yazses("vocab", "list").stdout == ""
    agent.dictate("Remember that.")
    agent.notifications.wait_for("in your vocabulary")
    assert agent.yazses("vocab", "list").stdout == "mondays -> Tuesdays\n"
    (agent.config_dir / "vocabulary.txt").unlink()


def test_bash_runs_a_line_that_was_said_without_the_word_shell(desk, tmp_path):
    terminal = desk.screen.terminal("env", "-C", tmp_path, "bash", "--norc")
    desk.dictate("Touch banana.")
    desk.dictate("Uh, press enter.")
    wait_until((tmp_path / "banana").exists, lambda: desk.client.last())
    terminal.close()


def test_a_rewriting_command_gets_prose_and_its_failure_loses_nothing(own):
    (script := own.root / "rewrite.py").write_text(REWRITER)
    own.start_daemon(text_rewrite_command=f"{sys.executable} {script}", text_rewrite_seconds=4)
    assert own.dictate("Good morning.").rstrip() == "GOOD MORNING."
    assert own.dictate("Press tab.").endswith("\t")
    assert own.dictate("This is slow.").endswith("\tThis is slow.")
    own.notifications.wait_for("too slow")


def test_interpret_uses_a_projects_names_and_shows_line_breaks_in_the_text(bare, tmp_path):
    project = writing.project(tmp_path / "project")
    said = "Find every caller of send welcome email. New line. One, fix them."
    printed = bare.yazses("interpret", "--target", "agent", "--project", project, said).stdout
    wanted = "Find every caller of send_welcome_email.\n1. Fix them."
    assert json.loads(printed) == [{"text": wanted}]
    assert bare.yazses("interpret", "--project", tmp_path / "absent", said).returncode == 1
