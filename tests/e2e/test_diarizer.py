"""The real models, and the fall-back on timbre, on synthesised voices."""

import os
from unittest import mock

import numpy as np
import pytest

from tests.rig import campplus, speech
from tests.rig.sound import read_audio
from yazses.audio.samples import RATE
from yazses.jobs.speakers.diarizer import Diarizer

LINES = [
    ("af_heart", "The build failed again last night, and nobody knows why."),
    ("bm_george", "I think the disk was full. Let me look at the logs first."),
    ("af_heart", "Then write down what changed."),
    ("bm_george", "I will, as soon as the tests have finished running."),
]
SPEAKERS = [1, 2, 1, 2]


def talk(lines):
    """The audio, and the middle of each line in seconds."""
    parts = [np.pad(read_audio(speech.spoken(text, by)), (0, 6000)) for by, text in lines]
    lengths = np.array([len(part) for part in parts])
    return np.concatenate(parts), (lengths.cumsum() - lengths / 2 - 3000) / RATE


@pytest.fixture(scope="module", params=["embedding", "timbre"])
def model(request):
    return campplus.model_file() if request.param == "embedding" else None


def diarize(model, audio, count=None, block=5 * RATE):
    with mock.patch.dict(os.environ, XDG_DATA_HOME=str(speech.DATA_HOME)):
        diarizer = Diarizer(count, model)
    for start in range(0, len(audio), block):
        diarizer.add(audio[start : start + block])
    return diarizer.finish()


def speakers_at(moments, turns):
    return [who for moment in moments for start, end, who in turns if start <= moment < end]


@pytest.mark.parametrize("count", [2, None])
def test_two_voices_keep_their_numbers_from_window_to_window(model, count):
    audio, middles = talk(LINES * 3)
    turns = diarize(model, audio, count)
    assert speakers_at(middles, turns) == SPEAKERS * 3
    assert turns == sorted(turns) and turns[-1][1] <= len(audio) / RATE


def test_the_size_of_the_blocks_changes_nothing(model):
    audio, _ = talk(LINES * 2)
    assert diarize(model, audio, block=777) == diarize(model, audio, block=len(audio)) != []


@pytest.mark.parametrize(("lines", "count"), [(LINES[::2] * 3, None), (LINES, 1), (LINES[2:3], 4)])
def test_one_speaker(model, lines, count):
    audio, middles = talk(lines)
    assert speakers_at(middles, diarize(model, audio, count)) == [1] * len(lines)


@pytest.mark.parametrize("samples", [0, 1, 12 * RATE])
def test_silence_has_no_turns(model, samples):
    assert diarize(model, np.zeros(samples, np.float32), 2) == []
