"""Commands as audio, into real shells."""

import contextlib
import json
import sys
import time
from pathlib import Path

import pytest

from tests.rig.desktop import Desktop
from tests.rig.processes import wait_until
from tests.rig.speech import spoken, words

SETTINGS = """
[applications.pasting]
delivery = "paste"
newline = "paste"
[sendto]
enabled = true
"""
PROMPT = sys.executable, Path(__file__).parents[1] / "rig/prompt.py"
SHELLS = {"bash": ("bash", "--norc"), "zsh": ("zsh", "-f"), "dash": ("dash",)}


@pytest.fixture(scope="module")
def shared():
    with Desktop() as desktop:
        (desktop.config_dir / "grammars").mkdir(parents=True)
        (desktop.config_dir / "config.toml").write_text(SETTINGS)
        (opener := desktop.root / "bin/xdg-open").parent.mkdir()
        opener.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" >> {desktop.root}/opened\n')
        opener.chmod(0o755)
        desktop.env["PATH"] = f"{opener.parent}:{desktop.env['PATH']}"
        yield desktop.up().start_daemon()


@contextlib.contextmanager
def shell(desk, folder, name="bash", application="XTerm"):
    terminal = desk.screen.terminal("env", "-C", folder, *SHELLS[name], application=application)
    desk.client.inject("touch ready")
    desk.screen.tap("Return")
    wait_until((folder / "ready").exists, name)
    (folder / "ready").unlink()
    try:
        yield
    finally:
        terminal.close()


def say(desk, *utterances):
    for utterance in utterances:
        desk.dictate(utterance)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_bash_runs_exactly_the_line_that_was_left(desk, tmp_path):
    with shell(desk, tmp_path):
        say(desk, "Shell, touch apple.", "Scratch that.", "Shell, touch banana.")
        assert names(tmp_path) == []
        say(desk, "Press enter.")
        assert wait_until(lambda: names(tmp_path), "the file") == ["banana"]


def test_a_dictated_rm_rf_runs_only_after_confirm(desk, tmp_path):
    (tmp_path / "banana/inside").mkdir(parents=True)
    with shell(desk, tmp_path):
        say(desk, "Shell, R M dash R F banana.", "Press enter.")
        assert desk.client.last().text == "rm -rf banana"
        desk.notifications.wait_for("Enter is held")
        assert json.loads(desk.yazses("status", "--json").stdout)["held_enter"]
        say(desk, "Cancel.")
        assert not desk.client.status().held_enter
        say(desk, "Press enter.")
        assert names(tmp_path) == ["banana"]
        say(desk, "Confirm.")
        wait_until(lambda: not names(tmp_path), "the folder to go")


def test_a_change_of_focus_drops_a_held_enter(desk):
    desk.client.inject("git reset --hard")
    say(desk, "Press enter.")
    assert desk.client.status().held_enter
    other = desk.screen.terminal()
    wait_until(lambda: not desk.client.status().held_enter, "the Enter to be dropped", seconds=10)
    other.close()
    desk.screen.focus(desk.terminal)
    assert words(desk.dictate("Confirm.")) == ["git", "reset", "hard", "confirm"]
    assert desk.dictate("Press control C.").endswith("\x03")


@pytest.mark.parametrize(
    ("name", "application"),
    [
        ("bash", "XTerm"),
        ("zsh", "XTerm"),
        ("dash", "XTerm"),
        ("bash", "Pasting"),
        ("zsh", "Pasting"),
    ],
)
def test_new_line_never_submits_in_a_shell(desk, tmp_path, name, application):
    with shell(desk, tmp_path, name, application):
        desk.client.inject("touch one")
        say(desk, "New line.")
        desk.client.inject("touch two")
        time.sleep(0.3)
        assert names(tmp_path) == []
        desk.screen.tap("Return")
        wait_until((tmp_path / "two").exists, "the line to run")
    assert names(tmp_path) == (["one", "touch", "two"] if name == "dash" else ["one", "two"])


@pytest.mark.parametrize("application", ["XTerm", "Pasting"])
def test_new_paragraph_never_submits_at_a_bracketed_paste_prompt(desk, tmp_path, application):
    log, first = tmp_path / "lines", "A first paragraph, longer than one paste: é."
    terminal = desk.screen.terminal(*PROMPT, log, application=application)
    wait_until(log.exists, "the prompt")
    desk.client.inject(first)
    say(desk, "New paragraph.")
    desk.client.inject("The second.")
    say(desk, "Press enter.")
    assert wait_until(log.read_text, "the line") == repr(f"{first}\n\nThe second.") + "\n"
    terminal.close()


@pytest.mark.parametrize(
    ("said", "speaker", "received"),
    [
        ("Press escape.", "am_michael", "\x1b"),
        ("Press tab.", "bf_emma", "\t"),
        ("Press down three times.", "am_michael", "\x1b[B" * 3),
        ("Snake case green apple.", "bf_emma", "green_apple"),
    ],
)
def test_short_commands_in_other_voices(desk, said, speaker, received):
    assert desk.dictate(spoken(said, speaker)) == received


def test_erasing_refuses_after_the_user_typed(desk):
    desk.client.inject("one two")
    assert desk.dictate("Delete last word.") == "one two" + "\x7f" * 4
    desk.terminal.clear()
    desk.screen.tap("x")
    assert desk.dictate("Scratch that.") == "x"
    desk.notifications.wait_for("Nothing was erased")


def test_edits_to_the_grammar_and_vocabulary_apply_without_a_restart(desk):
    (desk.config_dir / "grammars/mine.txt").write_text("broken\ngood morning -> text: Moin\n")
    assert desk.dictate("Good morning.") == "Moin"
    desk.notifications.wait_for("not read in full")
    listing = desk.yazses("commands")
    assert "good morning -> text: Moin" in listing.stdout and "mine.txt:1:" in listing.stderr
    (desk.config_dir / "grammars/mine.txt").write_text("[terms]\nSupabase -> off\n")

    said = "Please restart Supabase today."
    assert "Supabase" not in desk.dictate(said)
    assert desk.yazses("vocab", "add", "Supabase", "today -> now").returncode == 0
    assert words(desk.dictate(said))[-2:] == ["supabase", "now"]
    assert desk.yazses("vocab", "remove", "supabase").returncode == 0
    assert desk.yazses("vocab", "list").stdout == "today -> now\n"
    (desk.config_dir / "vocabulary.txt").unlink()


def test_send_to(desk):
    assert desk.yazses("send-to", "codex", "a b", YAZSES_SENDTO_ENABLED="no").returncode == 1
    assert desk.yazses("send-to", "codex", "a b; c").returncode == 0
    typed = desk.dictate("Good morning.")
    assert desk.dictate("Send to Codex.") == typed
    assert (desk.root / "opened").read_text().splitlines() == [
        "codex://new?prompt=a%20b%3B%20c",
        f"codex://new?prompt={typed.replace(' ', '%20')}",
    ]


def test_with_a_second_hotkey_only_that_key_gives_commands(own):
    own.start_daemon(hotkey_command_key="pause")
    typed = own.dictate("Press enter.")
    assert words(typed) == ["press", "enter"]
    own.dictate("Press enter.", key="Pause")
    wait_until(lambda: own.terminal.text == f"{typed}\r", "the Enter")


def test_interpret_needs_no_daemon(bare):
    said = "shell rm dash rf x", "press enter", "cancel", "scratch that", "new line"
    lines = bare.yazses("interpret", "--target", "gui", *said).stdout.splitlines()
    assert list(map(json.loads, lines)) == [
        [{"text": "rm -rf x"}],
        [{"held": "rm -rf x"}],
        [],
        [{"erase": 8}],
        [{"key": "shift+enter"}],
    ]


def test_interpret_shows_a_line_break_for_an_agent_as_text(bare):
    shown = bare.yazses("interpret", "--target", "agent", "new paragraph").stdout
    assert json.loads(shown) == [{"text": "\n\n"}]


def test_a_second_scan_replaces_the_first_and_keeps_the_users_terms(bare, tmp_path):
    for identifier in ("first_name", "second_name"):
        (tmp_path / "a.py").write_text(identifier)
        assert bare.yazses("vocab", "scan", tmp_path).returncode == 0
        bare.yazses("vocab", "add", "Grafana")
    assert set(bare.yazses("vocab", "list").stdout.split()) - {tmp_path.name} == {
        "Grafana",
        "second_name",
    }
