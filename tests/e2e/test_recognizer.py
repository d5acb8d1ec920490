"""The real model, without the daemon around it."""

import os
from pathlib import Path

import numpy as np
import pytest
from faster_whisper import decode_audio

from tests.rig import recordings, speech
from tests.rig.speech import spoken, words
from yazses.speech import stream
from yazses.speech.audio import RATE, Resampler
from yazses.speech.recognizer import Hint, Interrupt, Interrupted
from yazses.speech.whisper import fast
from yazses.speech.whisper.stock import StockWhisper

SENTENCE = "Please move the settings into their own file."


@pytest.fixture(scope="module")
def recognizer():
    return fast.FastWhisper(speech.model_folder())


@pytest.fixture(scope="module")
def sentence():
    return decode_audio(spoken(SENTENCE))


def transcribe(recognizer, audio, language="en"):
    transcript = stream.Transcript(language)
    stream.transcribe(np.pad(audio, RATE // 3), recognizer, transcript)
    return transcript.text


@pytest.mark.parametrize(
    "draft",
    [SENTENCE, "Please move the", "Please love the settings into a new file.", "<|endoftext|> x"],
)
def test_a_draft_never_changes_the_result(recognizer, sentence, draft):
    assert recognizer.read(sentence, Hint(draft=draft), Interrupt()).text == SENTENCE


def test_no_length_of_window_turns_a_sentence_into_silence(recognizer, sentence):
    for lead in range(0, RATE // 4, 320):
        assert recognizer.read(np.pad(sentence, (lead, 0)), Hint(), Interrupt()).text == SENTENCE


def test_an_interrupted_reading_stops(recognizer, sentence):
    (interrupt := Interrupt()).set()
    with pytest.raises(Interrupted):
        recognizer.read(sentence, Hint(), interrupt)


def test_a_loop_on_the_fitted_window_falls_back_to_the_full_one(recognizer, monkeypatch):
    windows = []

    def with_no_padding(audio, features, *, fitted):
        """Cutting the padding off altogether is a sure way to make Whisper loop."""
        windows.append(fitted)
        inputs = window(audio, features, fitted=fitted)
        inputs["bias"][inputs["bias"] > 0] = -np.inf
        return inputs

    window = fast.window
    monkeypatch.setattr(fast, "window", with_no_padding)
    audio = decode_audio(spoken("Continue."))
    assert words(recognizer.read(audio, Hint(language="en"), Interrupt()).text) == ["continue"]
    assert windows == [True, False]


def test_the_gpu_recognizer_reads_the_same_folder(sentence):
    assert words(transcribe(StockWhisper(speech.model_folder(), "cpu"), sentence)) == words(
        SENTENCE
    )


def test_the_language_is_detected(recognizer):
    audio = decode_audio(spoken("Buenos días a todos los presentes.", "ef_dora"))
    assert words(transcribe(recognizer, audio, "auto")) == words(
        "Buenos días a todos los presentes"
    )


def test_a_long_dictation_loses_and_doubles_nothing(recognizer, sentence):
    audio = np.pad(sentence, (0, RATE // 2))
    other = np.pad(decode_audio(spoken("Then write down what changed, and why.")), (0, RATE // 2))
    third = np.pad(decode_audio(spoken("Ask me before you delete anything.")), (0, 4 * RATE))
    heard = transcribe(recognizer, np.concatenate([audio, other, third] * 4))
    said = f"{SENTENCE} Then write down what changed and why. Ask me before you delete anything. "
    assert words(heard) == words(said * 4)


@pytest.mark.parametrize("word", ["Yes.", "No.", "Continue.", "Stop.", "Fine.", "Why?", "Next."])
def test_one_word_is_not_mistaken_for_a_likelier_one(recognizer, word):
    assert words(transcribe(recognizer, decode_audio(spoken(word, "am_michael")))) == words(word)


def noises():
    random, times = np.random.default_rng(0), np.arange(3 * RATE) / RATE
    hiss = random.normal(0, 0.1, len(times))
    yield "silence", np.zeros(len(times))
    yield "fan", np.convolve(hiss, np.ones(12) / 6, "same") + 0.05 * np.sin(2 * np.pi * 120 * times)
    yield "typing", hiss * 5 * np.exp(-(times % 0.17) * 300)
    yield "sneeze", hiss * 6 * np.exp(-(((times - 1) / 0.12) ** 2))


@pytest.mark.parametrize(("name", "noise"), list(noises()))
def test_noise_is_never_decoded(name, noise):
    assert transcribe(recognizer=None, audio=noise.astype(np.float32)) == ""


@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (44100, 2), (96000, 6)])
def test_any_rate_and_a_voice_on_the_last_channel_only(recognizer, rate, channels):
    voice = decode_audio(spoken(SENTENCE), sampling_rate=rate)
    block = np.vstack([np.zeros((channels - 1, len(voice)), np.float32), voice])
    resampler = Resampler(rate)
    audio = np.concatenate([resampler.convert(part) for part in np.array_split(block, 200, axis=1)])
    assert words(transcribe(recognizer, audio)) == words(SENTENCE)


if FOLDER := os.environ.get("SPEECH_RECORDINGS"):

    def test_recorded_sounds_without_speech_give_no_words(recognizer):
        clips = recordings.load(Path(FOLDER) / "nonspeech")
        assert [text for clip in clips if (text := transcribe(recognizer, clip.audio))] == []

    def test_recorded_digits_are_mostly_right(recognizer):
        clips = recordings.load(Path(FOLDER) / "short")
        assert recordings.count_right(clips, [transcribe(recognizer, c.audio) for c in clips]) >= 28
