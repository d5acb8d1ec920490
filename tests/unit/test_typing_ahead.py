"""A long dictation's start is typed before its end is known, and comes out the same."""

import pytest

from tests.rig import writing

FIRST = "Open the cube console settings and read them twice. Then write down what changed, and why."
SO_FAR = f"{FIRST} Ask me before you delete anything that I may need."
WHOLE = f"{SO_FAR[:-1]} later. Over and out."


def test_it_is_one_utterance_with_one_enter(terminal):
    terminal.configure('commands.closing_phrase = "over and out"', vocabulary="cube console -> k8s")
    terminal.hear(WHOLE)
    at_once = terminal.interpreter.latest
    assert terminal.hear_in_two(SO_FAR, WHOLE) == FIRST
    assert terminal.submitted == [at_once, at_once] and terminal.interpreter.latest == at_once


def test_with_no_cleanup_it_need_not_wait_for_a_full_stop(terminal):
    whole = "then read the settings twice, and write down what changed " * 4 + "over and out"
    terminal.configure('commands.closing_phrase = "over and out"\ntext.cleanup = false')
    terminal.hear(whole)
    assert len(terminal.hear_in_two(whole[:-4], whole)) > len(whole) - 60
    assert terminal.submitted == [whole.removesuffix(" over and out")] * 2


@pytest.mark.parametrize("whole", [WHOLE, "then read the settings twice, and write it down " * 6])
def test_a_key_or_click_between_its_start_and_its_end_costs_no_space(terminal, whole):
    assert terminal.hear_in_two(whole[:-5], whole, terminal.interpreter.screen.lose_cursor)
    assert terminal.text == terminal.interpreter.latest == whole.strip()


def test_scratch_that_takes_all_of_it(terminal):
    terminal.hear("Hello.")
    terminal.hear_in_two(SO_FAR, WHOLE)
    assert terminal.text == f"Hello. {WHOLE}"
    terminal.hear("Scratch that.")
    assert terminal.text == "Hello."


@pytest.mark.parametrize("start", ["Snake case ", "Um, shell ", "Correct "])
def test_what_may_be_a_command_is_not_typed_ahead(terminal, start):
    assert terminal.hear_in_two(start + SO_FAR, start + WHOLE) == ""


@pytest.mark.parametrize("settings", ["", "text.cleanup = false", "text.spoken_punctuation = true"])
def test_wherever_it_is_cut_it_comes_out_as_it_does_whole(terminal, settings):
    terminal.configure(settings, vocabulary="cube console -> k8s")
    said = [case.said for case in writing.cases() if case.target != "shell"]
    openings = 0
    for first, second in zip(said[::4], said[1::4], strict=False):
        words = f"{FIRST} {first} {second} Then tell me what you have found.".split()
        terminal.hear("press control c", " ".join(words))
        at_once = terminal.interpreter.latest
        for count in range(24, len(words)):
            terminal.hear("press control c")
            terminal.text = ""
            openings += bool(terminal.hear_in_two(" ".join(words[:count]), " ".join(words)))
            assert terminal.interpreter.latest == at_once
            assert terminal.text == " ".join(at_once.split())
    assert openings > 300
