"""The beam and its tree, on the real model."""

import numpy as np
import pytest

from tests.rig import media, speech
from yazses.recognition.engine import Cancel
from yazses.recognition.whisper import search
from yazses.recognition.whisper.decoder import Options
from yazses.recognition.whisper.fast import FastWhisper
from yazses.recognition.whisper.network import Decoding
from yazses.recognition.whisper.tree import Tree
from yazses.recognition.whisper.window import window


@pytest.fixture(scope="module")
def decoder():
    return FastWhisper(speech.model_folder())


def doubtful(seed):
    """Speech under louder hiss."""
    sound = np.concatenate([media.samples(each, "am_michael") for each in media.SENTENCES])
    hiss = np.random.default_rng(seed).normal(0, sound.std() * 1.5, len(sound))
    return (sound + hiss).astype(np.float32)


def read(decoder, audio, **hint):
    return decoder.decode(audio, Options(language="en", **hint), Cancel())


def test_a_branch_is_read_as_if_it_were_alone(decoder):
    model = decoder.model
    fitted = window(media.samples(media.SENTENCES[0]), model.features, fitted=True)
    decoding, prompt = Decoding(model.network, fitted, Cancel()), model.lexicon.prompt([], "en")
    texts = ["Please move the", "Peace moved", "Please love all the", "Please move the settings"]
    *first, last = paths = [(*prompt, *model.lexicon.encode(text)) for text in texts]
    tree = Tree(decoding, last)
    tree.grow(first)
    tree.prune([first[0]])
    assert len(decoding.state.looks) == len(first[0])
    tree.grow(paths)
    tree.keep(first[0])
    [gone_on] = decoding.feed([last[-1]], [0])
    for path, logits in [*tree.logits.items(), (last, gone_on)]:
        decoding.state = decoding.state.first(0)
        [alone] = decoding.feed(list(path), [len(path) - 1])
        assert np.abs(logits - alone).mean() < 0.4  # Rounding to int8 alone makes up to 0.2.
    assert set(tree.logits) == set(paths)


def test_rivals_find_likelier_readings_than_the_likeliest_tokens_do(decoder, monkeypatch):
    def log_probability():
        readings = (read(decoder, doubtful(seed)) for seed in range(4))
        return sum(sum(reading.memory.found.log_probabilities) for reading in readings)

    with_rivals = log_probability()
    monkeypatch.setattr(search, "WIDTH", 1)
    assert with_rivals > log_probability() + 1


def test_the_rivals_of_an_earlier_reading_are_read_ahead(decoder, monkeypatch):
    fed, feed = [], Decoding.feed

    def passes(hints):
        fed.clear()
        for seed, hint in enumerate(hints):
            read(decoder, doubtful(seed), **hint)
        return len(fed)

    earlier = [read(decoder, doubtful(seed)) for seed in range(3)]
    monkeypatch.setattr(Decoding, "feed", lambda *given: fed.append(1) or feed(*given))
    from_text = passes({"draft": each.text} for each in earlier)
    assert passes({"draft": each.text, "memory": each.memory} for each in earlier) < 0.7 * from_text
