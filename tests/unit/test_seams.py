import re
from collections import Counter
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yazses.recognition.engine import Context, Result
from yazses.recognition.seams.joining import mended
from yazses.recognition.transcript import Transcript
from yazses.text.vocabulary import Vocabulary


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
        ("It is done.", "then we ship.", "is done... Then we", "It is done... then we ship."),
        ("Now do not ever.", "Delete it.", "now do delete it", "Now do not ever delete it."),
        ("So we say.", "Bye now.", "we say what was not bye now", "So we say bye now."),
        ("テストを。", "書いて。", "テストを書いて", "テストを書いて。"),
        ("写一个测试", "然后运行。", "一个测试。然后", "写一个测试。然后运行。"),
    ],
)
def test_a_join_is_punctuated_as_the_reading_across_it(before, after, across, joined):
    assert mended(before, after, across) == joined


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Then we move the...", "the logs out of there."),
        ("Then we move the.", "The logs out of there."),
        ("Then we move on.", "The logs out of there."),
        ("Then we move the", "old logs out of there."),
        ("Then we move.", "Logs out of there."),
        ("Then we move.", "Out of there."),
    ],
)
def test_a_word_that_the_cut_doubled_invented_or_lost_is_put_right(before, after):
    assert mended(before, after, "we move the logs out of") == "Then we move the logs out of there."


@pytest.mark.parametrize(
    ("before", "after", "joined"),
    [
        ("Write a test that.", "That fails.", "Write a test that fails."),
        ("Write a.", "A test that fails.", "Write a test that fails."),
    ],
)
def test_a_doubled_word_goes_with_just_one_more_beside_it(before, after, joined):
    assert mended(before, after, joined) == joined


def test_a_word_that_was_said_twice_stays():
    before, after = "I spoke to her.", "Her answer was no."
    assert mended(before, after, "to her. Her answer was") == f"{before} {after}"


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
        ("Now wait for 30.", "Seconds or more.", "wait for seconds or more"),
        ("Now wait for.", "Seconds or more.", "wait for 30 seconds or more"),
        ("Now open main.py.", "And read it.", "open main and read it"),
        ("Then we run kubectl.", "Kubeadm on the node.", "we run cube control on the node"),
    ],
)
def test_a_join_stays_as_it_is_without_clear_word_of_it(before, after, across):
    assert mended(before, after, across) == f"{before} {after}"


@pytest.mark.parametrize("name", ["npm", "kubectl", "git", "useEffect", "user_id", "main.py", "s3"])
@pytest.mark.parametrize("written", [None, str, str.capitalize, str.upper])
def test_a_name_opens_a_sentence_with_its_small_letter(name, written):
    across = f"the tests. {written(name)} is broken" if written else ""
    assert mended("Run the tests.", f"{name} is broken.", across) == (
        f"Run the tests. {name} is broken."
    )


@pytest.mark.parametrize("across", ["", "the tests. Celery is broken"])
def test_so_does_a_term_of_the_user_s(across):
    transcript = Transcript(Context("en"))
    transcript.context = Context("en", suggest_terms=Vocabulary(["celery"]).suggest)
    transcript.accept(mock.Mock(), Result("Run the tests."), "")
    transcript.accept(mock.Mock(), Result("celery is broken."), across)
    assert transcript.text == "Run the tests. celery is broken."


@pytest.mark.parametrize(
    ("before", "after", "across", "joined"),
    [
        ("Then we run.", "npm again.", "we run npm again", "Then we run npm again."),
        ("Then we run...", "npm again.", "", "Then we run npm again."),
        ("Install it with.", "npm again.", "", "Install it with npm again."),
        ("Then we run.", "Kubectl again.", "we run kubectl again", "Then we run kubectl again."),
        ("Then we call.", "UseEffect.", "we call useEffect", "Then we call useEffect."),
        ("Then we fix.", "pipes again.", "", "Then we fix pipes again."),
    ],
)
def test_a_sentence_can_go_on_with_a_name(before, after, across, joined):
    assert mended(before, after, across) == joined


@pytest.mark.parametrize("short", ["U.S.", "p.m.", "e.g.", "etc.", "Inc.", "z.B."])
@pytest.mark.parametrize(
    ("after", "across", "rest"),
    [
        ("and so on.", "", " and so on."),
        ("And so on.", "we say {}. and so on", " and so on."),
        ("And so on.", "we say {} and so on", " and so on."),
        ("And so on.", "we say {}, and so on", ", and so on."),
        ("And so on.", "we say {}. And so on", " And so on."),
    ],
)
def test_an_abbreviation_keeps_its_dot(short, after, across, rest):
    assert mended(f"So we say {short}", after, across.format(short[:-1])) == (
        f"So we say {short}{rest}"
    )


@pytest.mark.parametrize("word", ["plan B", "main.c", "3.5", "devs"])
def test_what_only_looks_like_an_abbreviation_loses_the_stop(word):
    assert mended(f"Take {word}.", "and go.", "") == f"Take {word} and go."


phrases = st.lists(
    st.sampled_from(["a", "The", "the.", "I", "it's", "x,", "...", "Go?", '"so"', "3.5"]),
    max_size=9,
).map(" ".join)


@given(phrases, phrases, phrases)
def test_at_most_a_word_goes_or_two_come(before, after, across):
    def words(text):
        return Counter(re.findall(r"\w+(?:'s)?", text.lower()))

    said, joined = words(before) + words(after), words(mended(before, after, across))
    assert ((said - joined).total(), (joined - said).total()) in {(0, 0), (1, 0), (0, 1), (0, 2)}


@pytest.mark.parametrize("letters", range(20, 50, 3))
def test_what_may_have_been_typed_ahead_does_not_change(terminal, letters):
    terminal.configure("text.cleanup = false")
    before = f"{'Go on. ' * 12}We go, {'x' * letters}."
    so_far = f"{'a' * 80} {before}"
    typed_ahead = terminal.hear_in_two(so_far, so_far)[81:]
    assert typed_ahead and mended(before, "To the end.", "we go to the end").startswith(typed_ahead)
