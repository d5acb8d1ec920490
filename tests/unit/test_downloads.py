"""Downloads, from a hub of our own."""

import errno
from pathlib import Path

import pytest
from huggingface_hub import constants

from tests.rig.hub import Hub
from yazses import paths
from yazses.core.faults import Fault, YazsesError
from yazses.speech import hosts, models, store
from yazses.speech.catalogue import CATALOGUE

FILES = {"config.json": b"{}", "tokenizer.json": b"[]", "model.bin": bytes(range(256)) * 999}


@pytest.fixture
def elsewhere():
    with Hub(FILES) as elsewhere:
        yield elsewhere


@pytest.fixture
def hub(home, elsewhere, monkeypatch):
    with Hub(FILES) as hub:
        hub.elsewhere = elsewhere.url
        monkeypatch.setattr(constants, "ENDPOINT", hub.url)
        monkeypatch.setattr("yazses.speech.hub.RETRY_S", 0)
        monkeypatch.setenv("HF_TOKEN", "made-up")
        yield hub


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.name != store.RECORD}


def refusal(name="some/model"):
    with pytest.raises(YazsesError) as raised:
        models.download(name)
    assert [path.name for path in paths.models_dir().iterdir()] == [".lock"]
    return raised.value


@pytest.mark.parametrize("conduct", ["serve", "move", "break once"])
def test_a_model_arrives_whole_and_is_fetched_once(hub, conduct):
    hub.conduct = conduct
    assert contents(models.ensure("some/model")) == FILES
    hub.requests.clear()
    assert models.ensure("some/model") == models.installed("some/model")
    assert hub.requests == []


def test_a_download_that_misses_its_digest_is_not_installed(hub):
    hub.files = dict.fromkeys(CATALOGUE["tiny"].digests, b"The hub vouches for this.")
    assert "does not match its pinned SHA-256" in refusal("tiny").detail
    assert CATALOGUE["tiny"].revision in hub.requests[0][0]


@pytest.mark.parametrize(
    ("conduct", "cause"),
    [
        ("truncate", "without sending complete"),
        ("shorten", "model.bin does not match the hub's digest"),
        ("corrupt", "model.bin does not match the hub's digest"),
        ("corrupt small", "config.json does not match the hub's digest"),
        ("lengthen", "longer than the hub says"),
        ("circle", "in a circle"),
    ],
)
def test_a_short_or_wrong_download_is_not_installed(hub, conduct, cause):
    hub.conduct = conduct
    error = refusal()
    assert (error.fault, cause in error.detail) == (Fault.DOWNLOAD_FAILED, True)


@pytest.mark.parametrize("conduct", ["redirect", "move, then redirect", "page elsewhere"])
def test_a_redirect_off_the_allowlist_is_not_followed(hub, elsewhere, conduct):
    hub.conduct = conduct
    assert "not an allowed host" in refusal().detail
    assert elsewhere.requests == []


def test_the_allowlist_is_the_endpoint_and_the_hubs_own_hosts_over_https(hub):
    allowed = [f"{hub.url}/a", "https://huggingface.co/a", "https://us.aws.cdn.hf.co:443/a?b"]
    refused = [
        "http://cdn-lfs.hf.co/a",
        "https://cdn-lfs.hf.co:8443/a",
        "https://nothf.co/a",
        "https://hf.co.example/a",
        "https://hf.co@other.example/a",
        "https://other.example/.hf.co",
        "file:///a",
    ]
    assert [url for url in allowed + refused if hosts.is_allowed(url)] == allowed


def test_the_token_goes_to_the_endpoint_only(hub, elsewhere, monkeypatch):
    monkeypatch.setattr(hosts, "is_allowed", lambda url: url.startswith((hub.url, elsewhere.url)))
    hub.conduct = "redirect"
    assert contents(models.ensure("some/model")) == FILES
    assert {headers["Authorization"] for _, headers in hub.requests} == {"Bearer made-up"}
    assert [headers["Authorization"] for _, headers in elsewhere.requests] == [None]


def test_pickles_and_names_that_leave_the_folder_are_never_fetched(hub):
    unwanted = ["pytorch_model.bin", "model.pt", "../a.json", "/a.json", "b/a.json", store.RECORD]
    hub.files |= dict.fromkeys(unwanted, b"unwanted")
    assert contents(models.ensure("some/model")) == FILES
    assert hub.fetched() == set(FILES)


def test_a_repository_with_only_a_pickle_is_explained(hub):
    hub.files = {"config.json": b"{}", "pytorch_model.bin": b"a pickle"}
    assert "some/model is not a Whisper model with safetensors weights" in refusal().detail
    assert hub.fetched() == {"config.json"}


def test_a_voice_is_checked_against_the_hubs_digest(hub):
    hub.files, hub.conduct = {"voices/af_sky.bin": b"sky", "voices/am_adam.bin": b"adam"}, "corrupt"
    assert "does not match the hub's digest" in refusal("kokoro-af_sky").detail
    assert "lists no voices/af_nobody.bin" in refusal("kokoro-af_nobody").detail
    hub.conduct = "serve"
    assert contents(models.download("kokoro-af_sky")) == {"af_sky.bin": b"sky"}


def test_offline_mode_asks_nothing(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert (refusal().fault, hub.requests) == (Fault.DOWNLOAD_FAILED, [])


def test_a_full_disk_is_named(hub, monkeypatch):
    really_open = Path.open

    def open_on_a_full_disk(path, *mode):
        return really_open(Path("/dev/full") if path.name == "model.bin" else path, *mode)

    monkeypatch.setattr(Path, "open", open_on_a_full_disk)
    error = refusal()
    assert (error.fault, error.__cause__.errno) == (Fault.DISK_FULL, errno.ENOSPC)
