"""No speech in a file is dropped in silence: not a track, a faint voice or another language."""

import json
import shutil

import numpy as np
import pytest

from tests.rig import campplus, faults, speech
from tests.rig.desktop import Desktop
from tests.rig.media import RATE, SENTENCES, encode, in_turn, samples, with_a_hole
from tests.rig.speech import spoken, words
from yazses.faults import Fault
from yazses.models.catalogue import EMBEDDING, SEGMENTATION

SPANISH = "Mañana por la tarde vamos a visitar a mis abuelos en el campo."
CHINESE = "我们明天下午一起去公园散步，然后回家吃饭。"
ALL = words(" ".join(SENTENCES))


@pytest.fixture(scope="module")
def served():
    """It is offline, and its models folder lacks the model that tells voices apart."""
    with Desktop() as desktop:
        desktop.models = desktop.root / "data/yazses/models"
        desktop.models.mkdir(parents=True)
        for name in ("base", "parakeet", SEGMENTATION):
            (desktop.models / name).symlink_to(speech.model_folder(name))
        desktop.env.update(XDG_DATA_HOME=str(desktop.root / "data"), HF_HUB_OFFLINE="1")
        desktop.failing_reads = faults.failing_reads(desktop)
        yield desktop.start_daemon(stt_model="base")


@pytest.fixture
def said():
    return [samples(each, pause_s=0.5) for each in SENTENCES]


@pytest.fixture
def hear(served, tmp_path):
    def hear(channels, *options, kind="wav", **more):
        path = encode(tmp_path / f"a.{kind}", channels, kind, RATE, **more)
        done = served.yazses("transcribe", path, "--format", "json", *options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout) | {"stderr": done.stderr}

    return hear


def turns(heard):
    return [(segment["speaker"], words(segment["text"])) for segment in heard["segments"]]


def by_speakers(*numbers):
    return [(f"Speaker {n}", words(each)) for n, each in zip(numbers, SENTENCES, strict=True)]


def test_every_track_is_read_once_unless_one_is_chosen(hear, said):
    one, two = in_turn(*zip((0, 1, 0), said, strict=True))
    film = {"kind": "mkv", "more_tracks": [[one + two], [one], [two]]}
    assert turns(hear([0 * one], "--diarize", **film)) == by_speakers(1, 2, 1)
    assert words(hear([0 * one], "--track", 4, **film)["text"]) == words(SENTENCES[1])


def test_a_track_that_is_not_there_is_an_error(served):
    refused = served.yazses("transcribe", spoken(SENTENCES[0]), "--track", 2)
    assert refused.returncode == 1 and Fault.NO_SUCH_TRACK.value in refused.stderr
    assert "has 1 audio track." in refused.stderr
    assert served.yazses("transcribe", spoken(SENTENCES[0]), "--track", 0).returncode == 2


def test_an_unknown_language_is_blamed_on_the_option(served):
    refused = served.yazses("transcribe", spoken(SENTENCES[0]), "--language", "xx")
    assert refused.returncode == 2 and "--language: 'xx' is not a known" in refused.stderr
    assert "stt.language" not in refused.stderr


def test_lone_words_are_written_at_their_times(hear, said):
    lone = ["Go", "Up", "Eight", "Down", "Two", "Up", "Three", "Down"]
    voices = ["am_michael", "af_heart"] * 4
    parts = [samples(f"{word}.", voice) for word, voice in zip(lone, voices, strict=True)]
    parts = [np.pad(it, (0, RATE * 5 // 2)) for it in (*parts[:5], said[0], *parts[5:], said[2])]
    starts = np.cumsum([0, *map(len, parts)])[:-1] / RATE
    hiss = np.random.default_rng(0).normal(0, 0.002, sum(map(len, parts)))
    heard = hear([np.concatenate(parts) + hiss])
    texts = [*lone[:5], SENTENCES[0], *lone[5:], SENTENCES[2]]
    assert [words(it["text"]) for it in heard["segments"]] == [words(it) for it in texts]
    assert [it["start"] for it in heard["segments"]] == pytest.approx(starts + 0.2, abs=0.5)


def test_a_side_that_leaks_late_into_the_other_is_written_once(hear):
    voices = "af_heart", "am_michael", "af_heart"
    said = [samples(*it, pause_s=0.5) for it in zip(SENTENCES, voices, strict=True)]
    near, far = in_turn(*zip((0, 1, 0), said, strict=True))
    far = np.roll(far, -RATE * 3 // 2)
    call = [own + np.roll(other, RATE // 10) / 10 for own, other in ((near, far), (far, near))]
    assert turns(hear(call, "--speakers", 2)) == by_speakers(1, 2, 1)


def test_damage_is_told_with_its_time_and_a_next_step(served, said, tmp_path):
    path = with_a_hole(encode(tmp_path / "a.flac", [np.concatenate(said)], "flac", RATE))
    done = served.yazses("transcribe", path, "--format", "json")
    heard = json.loads(done.stdout)
    [lost], warning = heard["unreadable"], heard["warnings"][0]
    assert heard["damaged"] and 2 < lost["start"] < lost["end"] - 1 < 7
    assert "could not be read at 00:00:0" in warning and "whole copy" in warning
    assert warning in done.stderr


def test_each_side_of_a_call_is_a_speaker_even_if_faint_and_talked_over(hear, said):
    near, far = in_turn(*zip((0, 1, 0), said, strict=True))
    assert turns(hear([near, np.roll(far, -RATE * 3 // 2) * 0.02], "--diarize")) == by_speakers(
        1, 2, 1
    )


def test_a_faint_sentence_between_loud_ones_is_whole(hear, said):
    assert words(hear([np.concatenate([said[0], said[1] * 0.02, said[2]])])["text"]) == ALL


def test_faint_speech_is_whole_beside_an_offset_and_a_click(hear, said):
    sound = np.concatenate(said) * 0.003 + 0.05
    sound[len(said[0])] = 1
    assert words(hear([sound])["text"]) == ALL


@pytest.mark.parametrize("model", ["auto", "base"])
def test_a_change_of_language_is_followed_and_not_translated(hear, said, model):
    spanish = samples(SPANISH, "ef_dora", pause_s=0.5)
    heard = hear([np.concatenate([said[0], said[1], spanish, said[2]])], "--model", model)
    assert words(heard["text"]) == words(" ".join([*SENTENCES[:2], SPANISH, SENTENCES[2]]))
    assert (heard["unheard"], heard["stderr"]) == ([], "")


def test_a_language_that_parakeet_lacks_goes_to_whisper(hear, said):
    def han(text):
        return sum("\u4e00" <= character <= "\u9fff" for character in text)

    chinese = samples(CHINESE, "zf_xiaoxiao", pause_s=0.5)
    alone = hear([chinese])
    assert alone["language"] == "zh" and han(alone["text"]) >= 15
    between = hear([np.concatenate([said[0], chinese, said[2]])])["text"]
    assert between.startswith(SENTENCES[0]) and between.endswith(SENTENCES[2])
    assert han(between) >= 15


def test_a_phrase_on_which_the_decoder_raises_is_read_again(served, hear, said):
    served.failing_reads.write_text("x")
    assert words(hear([said[0]], "--language", "en")["text"]) == words(SENTENCES[0])
    assert not served.failing_reads.read_text()


def test_a_phrase_that_no_model_can_read_is_marked_and_the_rest_is_kept(served, hear, said):
    served.failing_reads.write_text("xxx")
    heard = hear([np.concatenate([np.pad(said[0], (RATE, 9 * RATE)), said[1]])], "--language", "en")
    assert words(heard["text"]) == words(SENTENCES[1])
    [lost] = heard["unheard"]
    assert (lost["start"], lost["end"]) == pytest.approx((1, 0.5 + len(said[0]) / RATE), abs=0.5)
    assert "No words were found for the speech at 00:00:0" in heard["stderr"]


def test_voices_are_compared_by_timbre_with_a_warning_until_the_model_is_there(served, hear):
    voices = "af_heart", "am_michael", "af_heart"
    talk = [
        np.concatenate([samples(*it, pause_s=0.6) for it in zip(SENTENCES, voices, strict=True)])
    ]
    without = hear(talk, "--diarize")
    assert turns(without) == by_speakers(1, 2, 1)
    assert Fault.NO_SPEAKER_MODEL.value in without["stderr"]

    (served.models / EMBEDDING).mkdir()
    shutil.copy(campplus.model_file(), served.models / EMBEDDING)
    heard = hear(talk, "--diarize")
    assert (turns(heard), heard["stderr"]) == (by_speakers(1, 2, 1), "")
