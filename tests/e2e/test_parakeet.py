"""The real Parakeet model, without the daemon around it."""

import os
import unicodedata
from pathlib import Path

import numpy as np
import pytest

from tests.rig import media, recognising, recordings
from tests.rig.noises import noises
from tests.rig.speech import digits, words
from yazses.audio.phrasing import Phrase
from yazses.audio.recording import Recording, Speech
from yazses.audio.samples import FRAME, RATE
from yazses.config.rules import load_grammar
from yazses.faults import Fault, YazsesError
from yazses.recognition.engine import Cancel, Cancelled, Context, Progress
from yazses.recognition.parakeet.network import Encoder
from yazses.recognition.parakeet.search import Search
from yazses.recognition.transcript import Transcript
from yazses.text.vocabulary import Vocabulary

SENTENCE = "Please move the settings into their own file."
LONG = [*media.SENTENCES, "Everything has to work on a fresh machine.", "Tell me when it is done."]
RUSSIAN = "Spasiba balshoie. Ia ni panimaiu, shto vi gavariti pa ruski."
"""It is spelt for a Spanish voice, as there is no Russian one."""
GRAMMAR = load_grammar("en", print)


@pytest.fixture(scope="module")
def engine():
    return recognising.engine("parakeet")


def transcribe(engine, audio, language="en", terms=(), on_loss=None, lead=RATE // 3):
    suggest = Vocabulary(terms).suggest
    transcript = Transcript(Context(language, likely_text=GRAMMAR.likely, suggest_terms=suggest))
    padded = np.pad(audio, (lead, RATE // 3))
    return recognising.transcribe(engine, padded, transcript, on_loss).text


def joined(sentences, pause_s=0.3):
    return np.concatenate([media.samples(each, pause_s=pause_s) for each in sentences])


def test_a_sentence_has_its_capital_and_its_full_stop(engine):
    assert transcribe(engine, media.samples(SENTENCE)) == SENTENCE


def test_a_sentence_that_the_voice_detector_doubts_is_still_speech(engine):
    audio = media.samples(SENTENCE)
    length = len(audio) // FRAME
    result = engine.open(Context("en")).finish(
        Speech(audio, Phrase(0, length, (0.6,) * length)), Cancel()
    )
    assert (result.text, result.is_speech) == (SENTENCE, True)


def test_drafts_add_up_to_the_whole_text_and_leave_little_for_the_end(engine, monkeypatch):
    encoded, encode = [], Encoder.encode

    def counted(*arguments, **options):
        encoded.append(len(frames := encode(*arguments, **options)))
        return frames

    monkeypatch.setattr(Encoder, "encode", counted)
    audio, recording, drafts = joined(LONG, 0.05), Recording(), []
    session = engine.open(Context("en"))
    for block in np.array_split(audio, len(audio) * 10 // RATE):
        recording.add(block)
        if (phrase := recording.open) and session.wants_update(Progress(phrase, 0, False, 0)):
            drafts.append(session.update(recording.speech(phrase), Cancel()))
    result = session.finish(recording.speech(recording.open), Cancel())
    assert words(result.text) == words(" ".join(LONG))
    assert words(drafts[0])[:3] == words(SENTENCE)[:3]
    assert encoded[-1] < max(encoded) / 2


@pytest.mark.parametrize("mark", ["", ","])
def test_eight_zeros_are_eight(engine, mark):
    said = f"The code is one{mark} {f'zero{mark} ' * 8}seven."
    heard = transcribe(engine, media.samples(said))
    assert digits(heard) == "1000000007"


def test_a_long_dictation_loses_and_doubles_nothing(engine):
    assert words(transcribe(engine, joined(LONG * 3, 0.6))) == words(" ".join(LONG * 3))


def test_a_decode_stops_when_it_is_cancelled_under_way(engine, monkeypatch):
    cancel, score = Cancel(), Search.score
    monkeypatch.setattr(Search, "score", lambda *given: cancel.set() or score(*given))
    (recording := Recording()).add(media.samples(SENTENCE))
    with pytest.raises(Cancelled):
        engine.open(Context("en")).finish(recording.speech(recording.open), cancel)


@pytest.mark.parametrize("speaker", ["af_heart", "am_michael"])
def test_lone_words_and_commands_are_right(engine, speaker):
    said = ["Yes.", "No.", "Stop.", "Nine.", "Press enter.", "Scratch that.", "Fine.", "Why?"]
    heard = [transcribe(engine, media.samples(each, speaker)) for each in said]
    assert list(map(words, heard)) == list(map(words, said))


@pytest.mark.parametrize("said", ["Presenter.", "Pretender.", "Conform.", "Council."])
def test_a_word_that_is_near_a_command_is_not_made_one(engine, said):
    heard = transcribe(engine, media.samples(said, "am_michael"))
    assert heard and not GRAMMAR.match(heard), heard


def test_the_text_stays_in_the_script_of_the_language_that_is_set(engine):
    def scripts(language):
        text = transcribe(engine, media.samples(RUSSIAN, "ef_dora"), language, on_loss=told.append)
        return {unicodedata.name(each).split()[0] for each in text if each.isalpha()}

    told = []
    assert "CYRILLIC" in scripts("auto")
    assert (scripts("en"), told) in (({"LATIN"}, []), (set(), [Fault.NO_WORDS]))


def test_another_language_is_written_and_an_unknown_one_is_refused(engine):
    said = "Buenos días a todos los presentes."
    assert words(transcribe(engine, media.samples(said, "ef_dora"), "es")) == words(said)
    with pytest.raises(YazsesError) as raised:
        engine.open(Context("ja"))
    assert raised.value.fault is Fault.UNKNOWN_LANGUAGE


@pytest.mark.parametrize("lead", [RATE // 3, 1700, 0])
def test_sounds_without_speech_give_no_words(engine, lead):
    """Where a sound falls among the frames changes what the model makes of it."""
    heard = {it.name: transcribe(engine, it.audio, lead=lead) for it in noises()}
    assert {name: text for name, text in heard.items() if text} == {}


def test_a_term_replaces_other_words_that_sound_the_same(engine):
    audio = media.samples("I think pie torch is the problem.", "af_bella")
    assert transcribe(engine, audio, terms=["PyTorch"]) == "I think PyTorch is the problem."


def test_terms_and_phrases_are_written_where_they_were_said_and_nowhere_else(engine):
    terms = ["parse_config", "useEffect", "Grafana Loki", "settings_file", "Pleiades"]
    audio = media.samples("Call parse config from use effect, and send it to Grafana Loki.")
    assert [term for term in terms[:2] if term in transcribe(engine, audio)] == []
    heard = transcribe(engine, audio, terms=terms)
    assert [term for term in terms if term in heard] == terms[:3]
    assert transcribe(engine, media.samples(SENTENCE), terms=terms) == SENTENCE


def test_speech_that_the_model_stops_short_of_is_read_again(engine, monkeypatch):
    def only_the_start(self, *arguments, **options):
        monkeypatch.undo()
        return self.greedy(*arguments, **options)[:3]

    monkeypatch.setattr(Search, "greedy", only_the_start)
    heard = transcribe(engine, joined(media.SENTENCES))
    assert words(heard)[-13:] == words(" ".join(media.SENTENCES[1:]))


def test_speech_that_still_gives_no_words_is_reported(engine, monkeypatch):
    monkeypatch.setattr(Search, "greedy", lambda *_, **__: [])
    told = []
    assert transcribe(engine, media.samples(SENTENCE), on_loss=told.append) == ""
    assert told == [Fault.NO_WORDS]


if FOLDER := os.environ.get("SPEECH_RECORDINGS"):

    def test_recorded_sounds_without_speech_give_no_words(engine):
        clips = recordings.load(Path(FOLDER) / "nonspeech")
        assert [text for clip in clips if (text := transcribe(engine, clip.audio))] == []

    def test_recorded_digits_are_mostly_right(engine):
        clips = recordings.load(Path(FOLDER) / "short")
        assert recordings.count_right(clips, [transcribe(engine, c.audio) for c in clips]) >= 30
