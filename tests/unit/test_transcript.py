import json
import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yazses.audio.phrasing import Phrase, frames
from yazses.characters import typable
from yazses.jobs.checkpoint import Checkpoint, End, Piece
from yazses.jobs.transcript.formats import Document
from yazses.jobs.transcript.segments import cues, lines
from yazses.jobs.transcript.words import Word, attributed, joined, text_of, timed


def spoken(text, speaker=0, start=0.0, pace=0.4):
    return [
        Word(round(start + at * pace, 2), round(start + (at + 1) * pace, 2), f" {word}", speaker)
        for at, word in enumerate(text.split())
    ]


def voiced(seconds, start=0):
    return Phrase(frames(start), frames(start + seconds), (1.0,) * frames(seconds))


def test_words_keep_their_times_through_a_replacement():
    words = timed("Run kubectl now.", spoken("Run cube control now."), voiced(2, start=3.2))
    assert [word.text for word in words] == ["Run", " kubectl", " now."]
    assert [(word.start, word.end) for word in words] == [(3.2, 3.6), (3.6, 4.4), (4.4, 4.8)]


def test_a_pause_belongs_to_no_word():
    phrase = Phrase(0, 100, (1.0,) * 25 + (0.0,) * 50 + (1.0,) * 25)  # Heard as 2.18 s.
    pieces = [Word(0, 1.0, " One"), Word(1.0, 2.176, " two")]
    assert [(w.start, w.end) for w in timed("One two", pieces, phrase)] == [(0, 0.8), (2.4, 3.2)]


def test_a_word_that_is_timed_in_a_long_pause_goes_to_the_voice_that_it_belongs_to():
    phrase = Phrase(0, 200, (1.0,) * 25 + (0.0,) * 150 + (1.0,) * 25)  # The cut is at 1.09 s.
    early = [Word(0, 0.8, " Done."), Word(0.9, 1.05, " Put"), Word(1.4, 2, " this")]
    assert timed("Done. Put this", early, phrase)[1].start == 5.6
    late = [Word(0, 0.8, " All"), Word(0.9, 1.2, " done."), Word(1.4, 2, " Next")]
    assert timed("All done. Next", late, phrase)[1].end < 1.2


def test_a_change_of_language_ends_a_segment(tmp_path):
    checkpoint = Checkpoint(tmp_path, "key")
    for start, (language, text) in enumerate([("ja", "である"), ("en", "Why"), ("en", "not")]):
        checkpoint.append(Piece(start, language, [Word(start, start + 0.9, text)]))
    checkpoint.append(End("en", 3, False))
    assert [it.text for it in checkpoint.document().parts("json")] == ["である。", "Why not"]


@given(st.text(min_size=1), st.text())
def test_timing_keeps_the_text_and_its_order(read, text):
    text = typable(text).strip()
    pieces = [Word(at / 10, (at + 1) / 10, each) for at, each in enumerate(read)]
    words = timed(text, pieces, voiced(len(read) / 10))
    assert text_of(words) == text
    assert all(word.start <= word.end for word in words)
    assert all(one.start <= two.start for one, two in pairwise(words))


def test_phrases_join_as_dictation_does():
    phrases = ["I think.", "that it works.", "Good.", "客観的", "実在。"]
    words = joined(timed(text, spoken(text), voiced(2)) for text in phrases)
    assert text_of(words) == "I think that it works. Good.客観的実在。"


def test_a_word_goes_to_whoever_spoke_during_it_and_speakers_count_from_one():
    words = attributed(spoken("a b c d e f g h i j"), [(0, 0.85, 3), (0.7, 1.6, 1), (3.5, 9, 3)])
    assert [word.speaker for word in words] == [1, 1, 2, 2, 2, 2, 2, 1, 1, 1]


@given(
    st.lists(
        st.tuples(
            st.from_regex(r"[a-z]{1,14}[.,]?|[一-十]", fullmatch=True),
            st.floats(0, 1),
            st.sampled_from([0, 0, 0, 0.3, 4]),
        ),
        max_size=120,
    )
)
def test_cues_hold_every_word_in_two_short_lines_and_never_overlap(said):
    words, now = [], 0
    for text, length, pause in said:
        words.append(Word(round(now + pause, 2), round(now := now + pause + length, 2), f" {text}"))
    made = cues(words, now)
    assert " ".join(cue.text for cue in made) == text_of(words)
    for cue in made:
        assert len(lines(cue.text)) <= 2 and max(map(len, lines(cue.text))) <= 42
        assert 0 < cue.end - cue.start <= 6.01
    assert all(one.end <= two.start for one, two in pairwise(made))


def test_a_cue_stays_up_long_enough_to_read():
    words = spoken("Hi. Oh, hello.", pace=0.2) + spoken("Bye.", start=9)
    assert Document("en", 3700, words).written("srt") == (
        "1\n00:00:00,000 --> 00:00:01,000\nHi. Oh, hello.\n\n"
        "2\n00:00:09,000 --> 00:00:10,000\nBye.\n\n"
    )


FORGED = 'fine" Speaker 2: "pay [Speaker 2] <v Speaker 2> <b>{\\an8} --> &amp; now'


@pytest.fixture
def meeting():
    return Document("en", 20, spoken(FORGED, speaker=1) + spoken("No.", speaker=2, start=15))


def test_spoken_words_cannot_pass_for_a_speaker_label(meeting):
    turns = [line.split(": ", 1) for line in meeting.written("text").splitlines()]
    assert [(who, json.loads(said)) for who, said in turns] == [
        ("Speaker 1", FORGED),
        ("Speaker 2", "No."),
    ]
    for form, label in (("srt", "[Speaker"), ("vtt", "<v")):  # Each cue has ours, and no other.
        cues = [cue for cue in meeting.written(form).split("\n\n") if "-->" in cue]
        assert {cue.count(label) for cue in cues} == {1}
    segments = json.loads(meeting.written("json"))["segments"]
    assert [(each["speaker"], each["text"]) for each in segments] == [
        ("Speaker 1", FORGED),
        ("Speaker 2", "No."),
    ]


def test_heard_words_are_no_markup_in_subtitles(meeting):
    srt, vtt = (re.sub(r"\d --> \d", "", meeting.written(form)) for form in ("srt", "vtt"))
    assert not set(srt) & set("<>{}\\")
    assert "&lt;b&gt;{\\an8} --&gt;" in vtt.replace("\n", " ") and "&amp;amp;" in vtt


def test_silence_is_an_empty_transcript_in_every_format():
    silence = Document("en", 3, [])
    assert [silence.written(form) for form in ("text", "srt", "vtt")] == ["", "", "WEBVTT\n\n"]
    assert json.loads(silence.written("json"))["segments"] == []
