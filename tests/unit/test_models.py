import shutil

import pytest

from tests.rig import speech
from yazses import paths
from yazses.config.schema import Stt
from yazses.core.faults import Fault, YazsesError
from yazses.speech import hub, loading, models
from yazses.speech.whisper.fast import FastWhisper


def test_a_download_that_misses_its_digest_is_not_installed(home, monkeypatch):
    def fetch_rubbish(repository, name, local_dir, **_):
        local_dir.mkdir(exist_ok=True)
        (local_dir / name).write_text("rubbish")

    monkeypatch.setattr(hub, "hf_hub_download", fetch_rubbish)
    with pytest.raises(YazsesError, match="does not match its pinned SHA-256"):
        models.ensure("tiny")
    assert [path.name for path in paths.models_dir().iterdir()] == [".lock"]


@pytest.mark.parametrize("name", ["bass", "../nowhere", "/no/such/folder"])
def test_an_unknown_model_is_named(home, name):
    with pytest.raises(YazsesError, match=f"stt.model cannot be '{name}'"):
        models.ensure(name)


def test_a_model_file_cut_short_is_explained(tmp_path):
    folder = shutil.copytree(speech.model_folder(), tmp_path / "model")
    with (folder / "model.bin").open("r+b") as file:
        file.truncate(5_000_000)
    with pytest.raises(YazsesError) as raised:
        loading.load_recognizer(Stt(model=str(folder), device="cpu"))
    assert raised.value.fault is Fault.BAD_MODEL


def test_a_gpu_that_fails_at_its_first_decode_gives_way_to_the_cpu(monkeypatch, caplog):
    class BrokenGpu:
        def __init__(self, *_):
            pass

        def read(self, *_):
            raise RuntimeError("libcublas.so.12 is not found")

    monkeypatch.setattr(loading, "StockWhisper", BrokenGpu)
    recognizer = loading.load_recognizer(Stt(model=str(speech.model_folder()), device="cuda"))
    assert isinstance(recognizer, FastWhisper)
    assert "libcublas.so.12 is not found); using the CPU" in caplog.text
