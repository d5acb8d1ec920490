import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yazses.core.seams import mended


@pytest.mark.parametrize(
    ("before", "after", "across", "joined"),
    [
        ("Write a test.", "That fails.", "Write a test that fails.", "Write a test that fails."),
        ("Is it slow?", "When it runs?", "it slow when it", "Is it slow when it runs?"),
        ("It works...", "...But not here.", "works, but not", "It works, but not here."),
        ("It is done", "then we ship.", "is done. Then we", "It is done. Then we ship."),
        ("It is done.", "Then we ship.", "is done. Then we", "It is done. Then we ship."),
        ("Send it to.", "Maria now.", "it to Maria now", "Send it to Maria now."),
        ("Say that.", "I'm done.", "say that i'm done", "Say that I'm done."),
        ("Parse it as.", "JSON now.", "it as jason now", "Parse it as JSON now."),
        ("It is done.", "iOS is next.", "is done. IOS is", "It is done. iOS is next."),
        ("Das ist.", "Über alles gut.", "Das ist über alles", "Das ist über alles gut."),
        ("Open the log.", "File now.", "Open the log pile wow", "Open the log file now."),
    ],
)
def test_a_join_is_punctuated_as_the_reading_across_it(before, after, across, joined):
    assert mended(before, after, across) == joined


@pytest.mark.parametrize(
    ("before", "after", "across"),
    [
        ("Write a test.", "That fails.", ""),
        ("Write a test.", "That fails.", "something else was heard"),
        ("Write a test.", "That fails.", "Write a test"),
        ("Write a test.", "That fails.", "that fails"),
        ("Write a test.", "That fails.", "a test\nthat fails"),
        ('He said "stop."', "Then he left.", "said stop then he left"),
        ("Use version 3.", "5 is old.", "Use version 3.5 is old"),
    ],
)
def test_a_join_stays_as_it_is_without_clear_word_of_it(before, after, across):
    assert mended(before, after, across) == f"{before} {after}"


phrases = st.lists(
    st.sampled_from(["a", "The", "the.", "I", "it's", "x,", "...", "Go?", '"so"', "3.5"]),
    max_size=9,
).map(" ".join)


@given(phrases, phrases, phrases)
def test_no_word_is_lost_doubled_or_taken_from_the_reading_across(before, after, across):
    def words(text):
        return re.findall(r"\w+", text.lower())

    assert words(mended(before, after, across)) == words(before) + words(after)
