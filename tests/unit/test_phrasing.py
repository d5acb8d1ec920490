from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yazses.audio.phrasing import FRAME_S, VOICED, Phrase, Phraser, frames
from yazses.recognition.whisper.decoder import Hypothesis
from yazses.recognition.whisper.repetition import loop_start
from yazses.recognition.whisper.session import is_speech


def hear(*stretches):
    phraser = Phraser()
    for score, seconds in stretches:
        for _ in range(frames(seconds)):
            phraser.hear(score)
    return phraser


def test_silence_makes_no_phrase():
    phraser = hear((0.0, 60))
    phraser.cut()
    assert not phraser.closed
    assert phraser.quiet_after_speech == 0


def test_the_open_phrase_stays_the_same_while_the_speaker_is_quiet():
    assert hear((1, 2), (0, 0.1)).open == hear((1, 2), (0, 1)).open != hear((1, 2)).open


def test_a_breath_cuts_an_old_phrase_but_not_a_young_one():
    assert not hear((1, 3), (0, 0.4), (1, 1)).closed
    assert len(hear((1, 18), (0, 0.4), (1, 1)).closed) == 1


def test_a_pause_for_thought_is_shortened_and_what_was_heard_before_it_stays_put():
    before, after = hear((1, 3), (0, 5)).open, hear((1, 3), (0, 5), (1, 2)).open
    assert len(after.heard()) == frames(3) + 2 * frames(0.3) + frames(2)
    assert after.heard()[: len(before.heard())] == before.heard()


def test_unbroken_speech_is_cut_at_its_weakest_moment():
    [phrase] = hear((1, 24), (0.4, 0.032), (1, 5)).closed
    assert phrase.end == frames(24)


@given(st.lists(st.tuples(st.sampled_from([0, 0.2, 0.5, 1]), st.floats(0, 30)), max_size=6))
def test_each_voiced_frame_is_in_exactly_one_phrase_that_fits_the_window(stretches):
    phraser = hear(*stretches)
    phraser.cut()
    phrases = list(phraser.closed)
    voiced = sum(frames(seconds) for score, seconds in stretches if score >= VOICED)
    assert sum(score >= VOICED for phrase in phrases for score in phrase.scores) == voiced
    assert all(one.end <= two.start for one, two in pairwise(phrases))
    assert all(0 < (phrase.end - phrase.start) * FRAME_S < 29 for phrase in phrases)


def test_a_click_is_not_worth_decoding():
    assert not Phrase(0, 4, (0.1, 0.8, 0.4, 0.1)).may_be_speech


def test_doubt_on_both_sides_is_noise_but_a_clear_voice_is_always_kept():
    faint, clear = Phrase(0, 8, (0.7,) * 8), Phrase(0, 12, (0.99,) * 12)
    doubtful = Hypothesis("Thank you.", log_probability=-1.6, no_speech=0.6)
    assert not is_speech(faint, doubtful)
    assert is_speech(clear, doubtful)
    assert is_speech(faint, Hypothesis("Yes.", log_probability=-0.5, no_speech=0.1))
    assert not is_speech(clear, Hypothesis("..."))


@pytest.mark.parametrize(
    ("tokens", "start"),
    [([1, 2, 2, 2], None), ([1, 2, 2, 2, 2, 2], 2), ([9, 1, 2, 3, 4, 1, 2, 3, 4], 5), ([], None)],
)
def test_a_loop_is_found_where_its_second_round_begins(tokens, start):
    assert loop_start(tokens, repeated_tokens=4) == start
