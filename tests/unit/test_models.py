import shutil

import pytest

from tests.rig import speech
from yazses import paths
from yazses.config.schema import Stt
from yazses.faults import Fault, YazsesError
from yazses.models import library
from yazses.recognition.loading import load_engine
from yazses.recognition.whisper import loading
from yazses.recognition.whisper.fast import FastWhisper


def put(folder, file="model.bin"):
    folder.mkdir(parents=True)
    (folder / file).write_bytes(b"weights")
    return folder


@pytest.fixture
def root(home):
    """A models folder with two speech models, and much that is not one."""
    root = paths.models_dir()
    for name in ("base", "some--model", ".incoming", "kokoro", "notes/inner", "../models-old/tiny"):
        put(root / name)
    put(root / "kokoro-af_sky", "af_sky.bin")
    (root / "tiny").symlink_to(root / "../models-old/tiny")
    (put(root / "small", "config.json") / "model.bin").symlink_to(root / "tiny/model.bin")
    return root


def test_a_model_is_chosen_only_from_inside_the_models_folder(root):
    assert library.installed("base") == root / "base"
    assert library.installed("some/model") == root / "some--model"
    for name in [
        *(str(root / "base"), "./base", "base/", "../models/base", "../models-old/tiny"),
        *("", ".", "..", "bas", "base\0", "a" * 5000, "medium", "other/model"),
        *("tiny", "small", ".incoming", "kokoro", "kokoro-af_sky", "notes", "notes/inner"),
    ]:
        with pytest.raises(YazsesError) as raised:
            library.installed(name)
        assert (raised.value.fault, raised.value.detail) == (Fault.NOT_INSTALLED, "")


def test_the_listing_has_the_catalogue_and_what_is_installed(root):
    listing = library.listing()
    assert [each for each in listing if each.installed] == [
        library.ModelInfo("base", "speech", True, 1, True),
        library.ModelInfo("kokoro", "voice", True, 1, True),
        library.ModelInfo("kokoro-af_sky", "voice", True, 1, False),
        library.ModelInfo("some/model", "speech", True, 1, False),
    ]
    assert library.ModelInfo("pyannote-segmentation", "speakers", False, 6, True) in listing


@pytest.mark.parametrize("name", ["bass", "kokoro", "../nowhere", "/no/such/folder"])
def test_an_unknown_model_is_named(home, name):
    with pytest.raises(YazsesError, match=f"stt.model cannot be '{name}'"):
        library.ensure(name)


def test_a_model_file_cut_short_is_explained(tmp_path):
    folder = shutil.copytree(speech.model_folder(), tmp_path / "model")
    with (folder / "model.bin").open("r+b") as file:
        file.truncate(5_000_000)
    with pytest.raises(YazsesError) as raised:
        load_engine(Stt(model=str(folder), device="cpu"))
    assert raised.value.fault is Fault.BAD_MODEL


def test_a_gpu_that_fails_at_its_first_decode_gives_way_to_the_cpu(monkeypatch, caplog):
    class BrokenGpu:
        languages = ("en",)

        def __init__(self, *_):
            pass

        def decode(self, *_):
            raise RuntimeError("libcublas.so.12 is not found")

    monkeypatch.setattr(loading, "StockWhisper", BrokenGpu)
    engine = load_engine(Stt(model=str(speech.model_folder()), device="cuda"))
    assert isinstance(engine.decoder, FastWhisper)
    assert "libcublas.so.12 is not found); using the CPU" in caplog.text


@pytest.mark.parametrize(
    ("name", "cause"),
    [("smal", "Did you mean small?"), ("kokoro", "is for the voice"), ("/no/x", "no such folder")],
)
def test_the_setting_or_flag_that_named_a_model_gets_the_blame(home, name, cause):
    with pytest.raises(YazsesError) as raised:
        library.ensure(name, "--model")
    assert raised.value.detail.startswith(f"--model cannot be '{name}'")
    assert cause in raised.value.detail


def test_a_models_name_may_be_in_any_letter_case(root):
    put(root / "MyOwn")
    assert library.ensure("Base") == library.download("BASE") == root / "base"
    assert library.ensure("myown") == root / "MyOwn"
    assert library.download("Kokoro") == root / "kokoro"
