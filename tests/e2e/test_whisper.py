"""The real model, without the daemon around it."""

import os
import weakref
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from tests.rig import media, recognising, recordings, speech
from tests.rig.sound import read_audio
from tests.rig.speech import digits, spoken, words
from yazses.audio.recording import Recording
from yazses.audio.samples import RATE, Resampler
from yazses.recognition.engine import Cancel, Cancelled, Context, Result
from yazses.recognition.retry import retry
from yazses.recognition.transcript import Transcript
from yazses.recognition.whisper import fast, passes
from yazses.recognition.whisper.decoder import Options
from yazses.recognition.whisper.search import Search
from yazses.recognition.whisper.session import Whisper
from yazses.recognition.whisper.stock import StockWhisper

SENTENCE = "Please move the settings into their own file."


@pytest.fixture(scope="module")
def decoder():
    return fast.FastWhisper(speech.model_folder())


@pytest.fixture(scope="module")
def sentence():
    return read_audio(spoken(SENTENCE))


def transcribe(decoder, audio, language="en"):
    transcript = Transcript(Context(language))
    return recognising.transcribe(Whisper(decoder), np.pad(audio, RATE // 3), transcript).text


@pytest.mark.parametrize(
    "draft",
    [SENTENCE, "Please move the", "Please love the settings into a new file.", "<|endoftext|> x"],
)
def test_a_draft_never_changes_the_result(decoder, sentence, draft):
    assert decoder.decode(sentence, Options(draft=draft), Cancel()).text == SENTENCE


def test_no_length_of_window_turns_a_sentence_into_silence(decoder, sentence):
    for lead in range(0, RATE // 4, 320):
        assert decoder.decode(np.pad(sentence, (lead, 0)), Options(), Cancel()).text == SENTENCE


def test_a_decode_goes_on_from_an_earlier_one_and_encodes_only_the_end(decoder, monkeypatch):
    audio = np.concatenate([media.samples(each, pause_s=0.3) for each in media.SENTENCES])
    whole, earlier = (decoder.decode(a, Options(), Cancel()) for a in (audio, audio[:-RATE]))
    made, window = [], passes.window
    monkeypatch.setattr(passes, "window", lambda *a, **k: made.append(window(*a, **k)) or made[-1])
    hint = Options(draft=earlier.text, memory=earlier.memory, settled=len(audio) - 5 * RATE // 2)
    assert words(decoder.decode(audio, hint, Cancel()).text) == words(whole.text)
    assert words(whole.text) == words(" ".join(media.SENTENCES)) != words(earlier.text)
    assert [len(each.inputs["positions"]) < 200 < each.kept for each in made] == [True]


@pytest.mark.parametrize("pause_s", [1.5, 4, 7])
def test_a_pause_for_thought_leaves_no_stop_or_capital(decoder, sentence, pause_s):
    assert transcribe(decoder, media.paused(decoder, sentence, "into", pause_s)) == SENTENCE


def test_a_pause_for_thought_that_cuts_a_phrase_leaves_none_either(decoder):
    sound = media.thinking("Write a test", "that fails.")
    transcript = recognising.transcribe(Whisper(decoder), sound)
    assert " ".join(transcript.phrases).endswith("Write a test. That fails.")
    assert transcript.text.endswith("machine. Write a test that fails.")


def test_a_word_that_both_phrases_have_is_typed_once(decoder):
    sound = media.thinking("Write a test", "that fails.")
    transcript = recognising.transcribe(Whisper(decoder), sound)
    first, _second = transcript.phrases
    transcript.revise(0, f"{first.rstrip('.')} that.")
    assert transcript.phrases[0].endswith("test that.")
    assert transcript.text.endswith("machine. Write a test that fails.")


def test_a_phrase_that_fails_whole_is_read_in_halves(decoder):
    class Fussy:
        languages = ("en",)

        def decode(self, audio, hint, interrupt):
            if len(audio) > self.most:
                raise RuntimeError
            return decoder.decode(audio, hint, interrupt)

    said, fussy = media.SENTENCES[:2], Fussy()
    audio = np.concatenate([media.samples(each, pause_s=0.3) for each in said])
    (recording := Recording()).add(audio)
    phrase = recording.speech(recording.open)
    fussy.most = len(phrase.samples) - 1
    result, whole = retry(Whisper(fussy), Context("en"), phrase)
    assert (words(result.text), whole) == (words(" ".join(said)), True)
    fussy.most = 0
    assert retry(Whisper(fussy), Context("en"), phrase) == (Result("", is_speech=False), False)


def test_a_cancelled_decode_stops(decoder, sentence):
    (interrupt := Cancel()).set()
    with pytest.raises(Cancelled):
        decoder.decode(sentence, Options(), interrupt)


def test_a_loop_on_the_fitted_window_falls_back_to_the_full_one(decoder, monkeypatch):
    windows = []

    def with_no_padding(audio, features, *, fitted):
        """Cutting the padding off altogether is a sure way to make Whisper loop."""
        windows.append(fitted)
        made = window(audio, features, fitted=fitted)
        for bias in (made.inputs["bias"], made.weights):
            bias[bias > 0] = -np.inf
        return made

    window = passes.window
    monkeypatch.setattr(passes, "window", with_no_padding)
    audio = read_audio(spoken("Continue."))
    assert words(decoder.decode(audio, Options(language="en"), Cancel()).text) == ["continue"]
    assert windows == [True, False]


def test_the_gpu_decoder_reads_the_same_folder(sentence):
    assert words(transcribe(StockWhisper(speech.model_folder(), "cpu"), sentence)) == words(
        SENTENCE
    )


def test_both_decoders_time_words_alike(decoder, sentence):
    def starts(model):
        pieces = model.decode(sentence, Options(timed=True), Cancel()).pieces
        return [piece.start for piece in pieces if piece.text.startswith(" ")][1:]

    stock = StockWhisper(speech.model_folder(), "cpu")
    assert starts(decoder) == pytest.approx(starts(stock), abs=0.12)


def test_the_language_is_detected(decoder):
    audio = read_audio(spoken("Buenos días a todos los presentes.", "ef_dora"))
    assert words(transcribe(decoder, audio, "auto")) == words("Buenos días a todos los presentes")


def test_a_long_dictation_loses_and_doubles_nothing(decoder, sentence):
    audio = np.pad(sentence, (0, RATE // 2))
    other = np.pad(read_audio(spoken("Then write down what changed, and why.")), (0, RATE // 2))
    third = np.pad(read_audio(spoken("Ask me before you delete anything.")), (0, 4 * RATE))
    heard = transcribe(decoder, np.concatenate([audio, other, third] * 4))
    said = f"{SENTENCE} Then write down what changed and why. Ask me before you delete anything. "
    assert words(heard) == words(said * 4)


@pytest.mark.parametrize("mark", ["", ","])
def test_eight_zeros_are_eight(decoder, mark):
    said = f"The code is one{mark} {f'zero{mark} ' * 8}seven."
    heard = transcribe(decoder, read_audio(spoken(said)))
    assert digits(heard) == "1000000007"


def test_a_sentence_said_five_times_is_read_five_times(decoder, sentence):
    heard = transcribe(decoder, np.tile(np.pad(sentence, (0, RATE // 2)), 5))
    assert words(heard) == words(SENTENCE) * 5


def test_words_that_the_model_stops_short_of_are_read(decoder, monkeypatch):
    def stop_at_the_first_sentence(self, rival, logits, favoured):
        if rival.found.tokens[-1:] == decoder.model.lexicon.marks.encode("."):
            logits[decoder.model.lexicon.marks.eot] = 1e3
        return options(self, rival, logits, favoured)

    options = Search._options
    monkeypatch.setattr(Search, "_options", stop_at_the_first_sentence)
    audio = np.concatenate([media.samples(each, pause_s=0.4) for each in media.SENTENCES])
    assert words(transcribe(decoder, audio)) == words(" ".join(media.SENTENCES))


def test_a_file_s_phrase_holds_one_window_at_a_time(decoder, sentence, monkeypatch):
    alive, seen = weakref.WeakValueDictionary(), []

    class Counted(passes.Decoding):
        def __init__(self, *arguments):
            seen.append(len(alive))
            super().__init__(*arguments)
            alive[len(seen)] = self.encoded

    monkeypatch.setattr(passes, "Decoding", Counted)
    repeats = np.tile(np.pad(sentence, (0, RATE // 2)), 5)
    decoder.decode(repeats, Options(language="en", timed=True, last=True), Cancel())
    assert len(seen) > 2 and not any(seen)


@pytest.mark.parametrize("word", ["Yes.", "No.", "Continue.", "Stop.", "Fine.", "Why?", "Next."])
def test_one_word_is_not_mistaken_for_a_likelier_one(decoder, word):
    assert words(transcribe(decoder, read_audio(spoken(word, "am_michael")))) == words(word)


def noises():
    random, times = np.random.default_rng(0), np.arange(3 * RATE) / RATE
    hiss = random.normal(0, 0.1, len(times))
    yield "silence", np.zeros(len(times))
    yield "fan", np.convolve(hiss, np.ones(12) / 6, "same") + 0.05 * np.sin(2 * np.pi * 120 * times)
    yield "typing", hiss * 5 * np.exp(-(times % 0.17) * 300)
    yield "sneeze", hiss * 6 * np.exp(-(((times - 1) / 0.12) ** 2))


@pytest.mark.parametrize(("name", "noise"), list(noises()))
def test_noise_is_never_decoded(name, noise):
    never = mock.Mock(languages=["en"], **{"decode.side_effect": AssertionError})
    assert transcribe(never, noise.astype(np.float32)) == ""


@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (44100, 2), (96000, 6)])
def test_any_rate_and_a_voice_on_the_last_channel_only(decoder, rate, channels):
    voice = read_audio(spoken(SENTENCE), rate)
    block = np.vstack([np.zeros((channels - 1, len(voice)), np.float32), voice])
    resampler = Resampler(rate)
    audio = np.concatenate([resampler.convert(part) for part in np.array_split(block, 200, axis=1)])
    assert words(transcribe(decoder, audio)) == words(SENTENCE)


if FOLDER := os.environ.get("SPEECH_RECORDINGS"):

    def test_recorded_sounds_without_speech_give_no_words(decoder):
        clips = recordings.load(Path(FOLDER) / "nonspeech")
        assert [text for clip in clips if (text := transcribe(decoder, clip.audio))] == []
