import os
import re
import unicodedata
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.rig import recordings
from yazses import actions as act
from yazses.dictation.strokes import bursts
from yazses.faults import Fault
from yazses.text.situation import Mode

PROMPTS = (Path(__file__).parents[1] / "data/prompts.txt").read_text().splitlines()[1:]


@pytest.mark.parametrize(
    ("said", "keys"),
    [
        ("Press Escape.", ["escape"]),
        ("press Control-C", ["ctrl+c"]),
        ("Press Ctrl+Shift+Tab!", ["ctrl+shift+tab"]),
        ("Press down three times.", ["down"] * 3),
        ("Press, down, 3 times", ["down"] * 3),
        ("press page up twice", ["page_up"] * 2),
        ("press F five", ["f5"]),
        ("press two", ["2"]),
        ("press yankee", ["y"]),
        ("press down 51 times", []),
        ("press down zero times", []),
        ("press control", []),
        ("press capital", []),
    ],
)
def test_keys(terminal, said, keys):
    terminal.hear(said)
    assert (terminal.keys, terminal.text) == (keys, "" if keys else said)


@pytest.mark.parametrize(
    ("said", "typed"),
    [
        ("Snake case, user account ID.", "user_account_id"),
        ("Camel case get user name.", "getUserName"),
        ("PascalCase httpClient.", "HttpClient"),
        ("kebab case dry run", "dry-run"),
        ("Constant case max retries 3", "MAX_RETRIES_3"),
        ("Literal press enter", "press enter"),
        ("Literal, scratch that.", "scratch that."),
        ("Spell capital alpha b dash seven.", "Ab-7"),
        ("Spell K-U-B-E.", "kube"),
        ("Spell XYZ.", "xyz"),
        ("Spell check it.", "Spell check it."),
        ("Shell-script it.", "Shell-script it."),
        ("Shell.", "Shell."),
        ("Shell git commit dash dash amend.", "git commit --amend"),
        ("Shell, get commit--amend.", "git commit --amend"),
        ("Shell RM-RF build.", "rm -rf build"),
        ("shell git push dash dash dry dash run", "git push --dry-run"),
        ("shell git commit dash dash amend dash m", "git commit --amend -m"),
        ("shell cd slash tmp slash work", "cd /tmp/work"),
        ("shell cat tilde slash notes dot md pipe wc dash l", "cat ~/notes.md | wc -l"),
        ("shell build slash tmp", "build/tmp"),
        ("shell git add dot", "git add ."),
        ("shell ls star dot py", "ls *.py"),
        ("shell cd ..", "cd .."),
        ("shell echo open quote hi there close quote", 'echo "hi there"'),
    ],
)
def test_text_commands(terminal, said, typed):
    terminal.hear(said)
    assert terminal.text == typed


NUMBERS = {
    "thirty seconds": "30 seconds",
    "two point one": "2.1",
    "eight thousand": "8000",
    "ninety percent": "90%",
    "one hundred rows": "100 rows",
}


def test_no_ordinary_prompt_gives_anything_but_its_own_text(terminal):
    assert len(set(PROMPTS)) >= 300
    for prompt in PROMPTS:
        wanted = re.sub("|".join(NUMBERS), lambda said: NUMBERS[said[0]], prompt)
        assert terminal.hear(prompt) == [act.Text(wanted)]
        assert terminal.hear("press enter") == [act.Stroke("enter")], prompt


if FOLDER := os.environ.get("SPEECH_RECORDINGS"):

    def test_no_recorded_sentence_is_a_command(terminal):
        for clip in recordings.load(Path(FOLDER) / "english"):
            assert [type(action) for action in terminal.hear(clip.reference)] == [act.Text]


def test_scratch_that_takes_back_one_utterance_at_a_time(terminal):
    terminal.hear("Rename the flag.", "Then delete the tests.", "Really.", "Scratch that.")
    assert terminal.text == "Rename the flag. Then delete the tests."
    terminal.hear("Scratch that.", "Scratch that.", "Scratch that.", "Again.")
    assert (terminal.text, terminal.told) == ("Again.", [Fault.CANNOT_ERASE])


def test_words_are_deleted_across_utterances_but_never_past_our_own(terminal):
    terminal.hear("one two", "three four", "Delete last three words.", "Delete last 2 words")
    assert (terminal.text, terminal.told) == ("one", [Fault.CANNOT_ERASE])
    terminal.hear("delete last word")
    assert terminal.text == ""


def test_erasing_counts_graphemes(terminal):
    assert terminal.hear("e\u0301 👩\u200d💻", "scratch that") == [act.Erase(3)]


@pytest.mark.parametrize("cause", ["focus", "user", "enter", "arrow", "blind", "failure"])
def test_erasing_refuses_when_the_cursor_may_have_moved(terminal, cause):
    terminal.hear("Keep this.")
    match cause:
        case "focus":
            terminal.target = act.Target(2)
        case "user":
            terminal.interpreter.screen.lose_cursor()
        case "failure":
            terminal.interpreter.screen.fail()
        case "enter" | "arrow":
            terminal.hear("press enter" if cause == "enter" else "press left")
    assert terminal.hear("scratch that", can_see=cause != "blind") == [act.Tell(Fault.CANNOT_ERASE)]


def test_type_that_again_follows_the_focus(terminal):
    terminal.hear("Lost words.", "press tab")
    terminal.target = act.Target(2)
    assert terminal.hear("Type that again.") == [act.Text("Lost words.")]


def test_a_new_line_is_a_space_unless_a_break_is_known_to_be_safe(terminal):
    terminal.hear("One.", "New line.", "Two.")
    assert (terminal.text, terminal.told) == ("One. Two.", [Fault.NO_LINE_BREAK])
    terminal.profile = act.GUI
    terminal.hear("New paragraph.")
    assert (terminal.keys, terminal.submitted) == (["shift+enter"] * 2, [])


def test_a_closing_phrase_or_auto_submit_sends_enter_only_when_asked_for(terminal):
    terminal.hear("Fix it, over and out.")
    assert terminal.submitted == []
    terminal.configure('[commands]\nclosing_phrase = "over and out"')
    terminal.hear("Over and out is a phrase.", "Now, over and out.")
    assert terminal.submitted == ["Fix it, over and out. Over and out is a phrase. Now."]
    terminal.profile = act.Profile(auto_submit=True)
    terminal.hear("Go.")
    assert terminal.submitted[1:] == ["Go."]


def test_with_a_second_hotkey_dictation_is_never_a_command(terminal):
    terminal.configure('[commands]\nclosing_phrase = "enter"')
    terminal.hear("Press enter.", mode=Mode.TEXT_ONLY)
    terminal.hear("Some prose.", "Press enter.", mode=Mode.COMMAND_ONLY)
    assert (terminal.submitted, terminal.told) == (["Press enter."], [Fault.NOT_A_COMMAND])


def test_send_to_opens_one_inert_link_and_only_when_turned_on(terminal):
    assert terminal.hear("Send to Codex.") == [act.Text("Send to Codex.")]
    terminal.configure("[sendto]\nenabled = true")
    terminal.hear("a&b=c #é/ $(x)", "Send to Claude.", "Send to Claude Code.", "send to codex")
    encoded = "a%26b%3Dc%20%23%C3%A9%2F%20%24%28x%29"
    assert terminal.opened == [
        f"claude://claude.ai/new?q={encoded}",
        f"claude://code/new?q={encoded}",
        f"codex://new?prompt={encoded}",
    ]
    for too_long in ("a" * 14_001, "語" * 3_600):
        assert terminal.hear(too_long, "send to codex") == [act.Tell(Fault.TOO_LONG_TO_SEND)]
    assert terminal.submitted == []


def test_with_no_cleanup_spoken_punctuation_and_fillers_are_opt_in(terminal):
    terminal.configure("text.cleanup = false")
    said = "Um, hello comma world, full stop. it is, uh, done question mark."
    assert terminal.hear(said) == [act.Text(said)]
    terminal.configure("[text]\ncleanup = false\nspoken_punctuation = true\ndrop_fillers = true")
    terminal.hear("press enter", said, "Um.")
    assert terminal.text == "Hello, world. It is done?"


fragments = st.sampled_from(["literal ", "shell ", "spell ", "snake case ", "\n", "\x1b", "dash "])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(fragments | st.text(max_size=5), max_size=6).map("".join))
def test_no_text_becomes_a_control_key(terminal, utterance):
    for action in [*terminal.hear(utterance), act.Text(utterance)]:
        for [stroke] in bursts(action, act.Profile()):
            assert not stroke.modifiers and unicodedata.category(stroke.key) != "Cc"
