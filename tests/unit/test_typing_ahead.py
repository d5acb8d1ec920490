"""A long dictation's start is typed before its end is known, and comes out the same."""

import pytest

FIRST = "Open the cube control settings and read them twice. Then write down what changed, and why."
SO_FAR = f"{FIRST} Ask me before you delete anything that I may need."
WHOLE = f"{SO_FAR[:-1]} later. Over and out."


def test_it_is_one_utterance_with_one_enter(terminal):
    terminal.configure('commands.closing_phrase = "over and out"', vocabulary="cube control -> k8s")
    terminal.hear(WHOLE)
    at_once = terminal.interpreter.latest
    assert terminal.hear_in_two(SO_FAR, WHOLE) == FIRST
    assert terminal.submitted == [at_once, at_once] and terminal.interpreter.latest == at_once


def test_with_no_replacements_it_need_not_wait_for_a_full_stop(terminal):
    whole = "then read the settings twice, and write down what changed " * 4 + "over and out"
    terminal.configure('commands.closing_phrase = "over and out"')
    terminal.hear(whole)
    assert len(terminal.hear_in_two(whole[:-4], whole)) > len(whole) - 60
    assert terminal.submitted == [whole.removesuffix(" over and out")] * 2


@pytest.mark.parametrize("whole", [WHOLE, "then read the settings twice, and write it down " * 4])
def test_a_key_or_click_between_its_start_and_its_end_costs_no_space(terminal, whole):
    assert terminal.hear_in_two(whole[:-5], whole, terminal.interpreter.screen.lose_cursor)
    assert terminal.text == terminal.interpreter.latest == whole.strip()


def test_scratch_that_takes_all_of_it(terminal):
    terminal.hear("Hello.")
    terminal.hear_in_two(SO_FAR, WHOLE)
    assert terminal.text == f"Hello. {WHOLE}"
    terminal.hear("Scratch that.")
    assert terminal.text == "Hello."


@pytest.mark.parametrize(
    ("settings", "start"),
    [("", "Snake case "), ("text.spoken_punctuation = true", ""), ("text.drop_fillers = true", "")],
)
def test_what_its_end_could_change_is_not_typed_ahead(terminal, settings, start):
    terminal.configure(settings)
    assert terminal.hear_in_two(start + SO_FAR, start + WHOLE) == ""
