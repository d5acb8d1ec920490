import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yazses.characters import separator, typable
from yazses.recognition.seams.joining import join_phrases
from yazses.recognition.seams.spelling import as_unfinished


@pytest.mark.parametrize(
    ("heard", "typed"),
    [
        ("one\r\ntwo\tthree \n four", "one two three four"),
        ("a\u2028b\x85c", "a b c"),
        ("\x1b[2Jbell\x07\x00\x7f\x9b", "[2Jbell"),
        ("safe\u202etxt\u2066.exe\u2069", "safetxt.exe"),
        ("می\u200cخواهم 👩\u200d💻", "می\u200cخواهم 👩\u200d💻"),
        ("two  spaces", "two  spaces"),
    ],
)
def test_typable(heard, typed):
    assert typable(heard) == typed


@given(st.text(st.characters() | st.characters(categories=["Cc", "Cs", "Zl", "Zp"])))
def test_no_control_character_survives(text):
    assert not {unicodedata.category(each) for each in typable(text)} & {"Cc", "Cs", "Zl", "Zp"}


@pytest.mark.parametrize(
    ("before", "after", "between"),
    [
        ("Done.", "Next", " "),
        ("", "First", ""),
        ("trailing ", "space", ""),
        ("wait", ", then", ""),
        ("edit", ".gitignore", " "),
        ("call(", "this", ""),
        ("終わり。", "次", ""),
        ("안녕", "하세요", " "),
    ],
)
def test_separator(before, after, between):
    assert separator(before, after) == between


def test_a_pause_in_mid_sentence_leaves_no_full_stop():
    assert join_phrases("Move the file.", "into the folder.") == "Move the file into the folder."
    assert join_phrases("Move the file.", "Then stop.") == "Move the file. Then stop."


@pytest.mark.parametrize(
    ("said", "prompt"),
    [
        ("Move it into the.", "Move it into the"),
        ("I was afraid of...", "I was afraid of"),
        ("Take a bath.", "Take a bath."),
        ("Bathe.", "Bathe."),
    ],
)
def test_a_phrase_that_trails_off_prompts_the_next_to_carry_on(said, prompt):
    assert as_unfinished(said) == prompt
