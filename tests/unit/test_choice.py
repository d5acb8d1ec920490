"""Which model dictation gets, on machines that this one is not."""

from types import SimpleNamespace

import pytest

from yazses import paths, system
from yazses.config.schema import Stt
from yazses.recognition import choice
from yazses.recognition.choice import choose
from yazses.recognition.parakeet import speed


@pytest.fixture
def machine(home, monkeypatch):
    """One that suits Parakeet, until a test says otherwise."""
    it = SimpleNamespace(memory=8e9, disk=50e9, cuda=False, products=100e9)
    monkeypatch.setattr(system.memory, "total_bytes", lambda: it.memory)
    monkeypatch.setattr(choice.shutil, "disk_usage", lambda _: SimpleNamespace(free=it.disk))
    monkeypatch.setattr(choice, "cuda_works", lambda _: it.cuda)
    monkeypatch.setattr(speed, "_speeds", lambda: [1, it.products])
    monkeypatch.setattr(speed, "keeps_up", speed.keeps_up.__wrapped__)
    return it


def install_parakeet():
    (paths.models_dir() / "parakeet").mkdir(parents=True)


def test_base_serves_until_parakeet_is_installed(machine):
    assert ((first := choose(Stt())).model, first.wants_download) == ("base", True)
    install_parakeet()
    assert [choose(Stt(language=each)).model for each in ("en", "uk")] == ["parakeet"] * 2


@pytest.mark.parametrize(
    ("lack", "language", "reason"),
    [
        ({}, "ja", "language ja"),
        ({}, "auto", "is auto"),
        ({"memory": 2e9}, "en", "this has 2.0 GB"),
        ({"cuda": True}, "en", "graphics card"),
        ({"products": 2e9}, "en", "too slow"),
    ],
)
def test_whisper_stays_where_parakeet_does_not_fit(machine, lack, language, reason):
    vars(machine).update(lack)
    assert not choose(Stt(language=language)).wants_download
    install_parakeet()
    chosen = choose(Stt(language=language))
    assert chosen.model == "base" and reason in chosen.reason


def test_no_download_starts_that_would_fill_the_disk(machine):
    machine.disk = 3e9
    chosen = choose(Stt())
    assert not chosen.wants_download and "3.2 GB of free disk" in chosen.reason


@pytest.mark.parametrize("model", ["base", "small", "parakeet"])
def test_a_users_own_model_wins(machine, model):
    machine.memory = 2e9 if model == "parakeet" else 8e9
    install_parakeet()
    assert choose(Stt(model)).model == model
