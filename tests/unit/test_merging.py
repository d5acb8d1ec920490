"""Several tracks or channels become one transcript."""

from yazses.jobs.transcript.formats import Document
from yazses.jobs.transcript.merging import merged
from yazses.jobs.transcript.words import Word, text_of


def said(start, text, speaker=0):
    words = text.split()
    return [
        Word(start + n / 2, start + (n + 1) / 2, f" {it}", speaker) for n, it in enumerate(words)
    ]


def test_sentences_that_overlap_stay_whole_and_keep_their_times():
    near = said(0, "We should ship it on Monday.") + said(5, "Good.")
    words = merged([near, said(1, "Not so soon.")])
    assert text_of(words) == "We should ship it on Monday. Not so soon. Good."
    cues = Document("en", 9, words).parts("srt")
    assert [(cue.start, cue.end) for cue in cues] == [(0, 3), (1, 2.5), (5, 6)]


def test_what_two_tracks_both_hold_is_written_once_even_if_heard_differently():
    stereo = said(0, "Close the door behind you.") + said(9, "Only here.")
    surround = said(0.1, "Close the drawer behind you.") + said(20, "And only there.")
    assert text_of(merged([stereo, surround])) == (
        "Close the door behind you. Only here. And only there."
    )


def test_two_people_may_say_one_word_at_once():
    one, two = (
        said(0, "Hello. How are you today?"),
        said(0, "Hello.") + said(4, "Very well, thanks."),
    )
    assert text_of(merged([one, two])).count("Hello") == 2


def test_feeds_have_speakers_of_their_own_up_to_the_number_given():
    room = said(0, "One two three.", 1) + said(2, "Four.", 2)
    line = said(4, "Five six.", 1)
    found = [[word.speaker for word in merged([room, line], most)] for most in (None, 2, 1)]
    assert found == [[1, 1, 1, 2, 3, 3], [1, 1, 1, 1, 2, 2], [1] * 6]
