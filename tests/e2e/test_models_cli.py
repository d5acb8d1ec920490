"""`yazses models`, with a models folder and a hub of the test's own."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from tests.rig import speech
from tests.rig.hub import Hub
from tests.rig.processes import wait_until
from tests.rig.socks import Socks
from yazses import paths
from yazses.models import store

COMMAND = [sys.executable, "-m", "yazses", "models"]
RUBBISH = {"tokenizer.json": b"{}", "model.bin": b"not a model" * 9999}


@pytest.fixture
def hub(home, monkeypatch):
    with Hub(RUBBISH) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("HF_TOKEN", "made-up")
        yield hub


def run(*arguments, status=0):
    result = subprocess.run([*COMMAND, *arguments], capture_output=True, text=True)
    assert (result.returncode, "Traceback" in result.stderr) == (status, False), result.stderr
    return result


def held():
    return sorted(path.name for path in paths.models_dir().iterdir())


def names(where):
    return [row["name"] for row in json.loads(run("list", "--json").stdout) if row[where]]


def test_a_model_is_fetched_used_verified_and_removed(hub):
    hub.files = {file.name: file.read_bytes() for file in speech.model_folder().iterdir()}
    assert (names("installed"), names("in_use")) == ([], ["base"])
    run("use", "some/model")
    assert run("list").stdout.splitlines()[-1].split() == [
        *("some/model", "speech", "80", "MB", "installed,", "in", "use")
    ]
    assert run("verify").stdout == "some/model: ok (every file matches its SHA-256)\n"
    assert "Pick another first" in run("remove", "some/model", status=1).stderr

    with (paths.models_dir() / "some--model/model.bin").open("r+b") as file:
        file.seek(5_000_000)
        file.write(b"rot")
    assert "Changed or missing: model.bin" in run("verify", "some/model", status=1).stderr
    run("remove", "some/model")  # The advice for a damaged model must work on the one in use.
    assert held() == [".locks"]


def test_a_failed_switch_changes_nothing(hub):
    paths.config_file().write_text(before := '[stt]\nmodel = "small"\n')
    assert "cannot be loaded" in run("use", "some/model", status=1).stderr
    assert paths.config_file().read_text() == before


@pytest.mark.parametrize("conduct", ["shorten", "corrupt", "redirect"])
def test_a_bad_hub_fails_the_command(hub, conduct):
    with Hub(RUBBISH) as elsewhere:
        hub.conduct, hub.elsewhere = conduct, elsewhere.url
        assert "could not be downloaded" in run("download", "some/model", status=1).stderr
    assert (held(), elsewhere.requests) == ([".locks"], [])


def stop_halfway(hub, how):
    hub.conduct, half = "stall", len(RUBBISH["model.bin"]) // 2
    begun = store.partial("some--model") / "model.bin"
    # A test run in the background passes on that Ctrl-C is ignored.
    command = ["env", "--default-signal=INT", *COMMAND, "download", "some/model"]
    with subprocess.Popen(command) as process:
        try:
            wait_until(lambda: begun.exists() and begun.stat().st_size == half, "half a download")
        finally:
            process.send_signal(how)
    hub.conduct = "serve"
    return half


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_download_installs_nothing_and_the_next_one_resumes(hub, how):
    half = stop_halfway(hub, how)
    assert names("installed") == []
    run("download", "some/model")
    assert hub.ranges("model.bin") == [None, f"bytes={half}-"]
    assert (paths.models_dir() / "some--model/model.bin").read_bytes() == RUBBISH["model.bin"]
    assert held() == [".locks", "some--model"]


def test_an_unfinished_download_is_listed_and_can_be_removed(hub):
    paths.config_file().write_text('[stt]\nmodel = "some/model"\n')
    stop_halfway(hub, signal.SIGKILL)
    assert "some/model is partly downloaded (1 MB)" in run("list").stderr
    run("remove", "some/model")
    assert held() == [".locks"]


def test_a_download_outlasts_a_rate_limit_and_a_reset_behind_a_socks_proxy(hub, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    hub.mishaps = {"/tree/": [(429, {"Retry-After": "2"})], "model.bin": ["reset"]}
    with Socks() as proxy:
        monkeypatch.setenv("ALL_PROXY", f"socks://{proxy.address}/")
        told = run("download", "some/model").stderr
    assert "Trying again in 2 s: the hub is limiting requests" in told
    assert (held(), proxy.asked_for) == ([".locks", "some--model"], {hub.server_address})


@pytest.mark.parametrize("verb", ["use", "download"])
def test_a_mistyped_name_is_not_blamed_on_a_setting(hub, verb):
    assert "The model cannot be 'smal'. Did you mean small?" in run(verb, "smal", status=1).stderr


def test_a_model_with_no_record_is_verified_by_loading(hub):
    no_record = shutil.ignore_patterns(store.RECORD)
    base = shutil.copytree(speech.model_folder(), paths.models_dir() / "base", ignore=no_record)
    assert "base: ok (it loads; no digests were recorded" in run("verify").stdout
    os.truncate(base / "model.bin", 5_000_000)
    assert run("verify", status=1).stdout == "base: damaged\n"
    assert hub.requests == []


def test_remove_stays_inside_the_models_folder(hub):
    (outside := paths.models_dir().with_name("models-old")).mkdir(parents=True)
    (outside / "model.bin").write_text("kept")
    paths.models_dir().mkdir()
    (paths.models_dir() / "tiny").symlink_to(outside)
    for name in ("../models-old", str(outside), "tiny/", ".."):
        assert "No installed model has that name" in run("remove", name, status=1).stderr
    run("remove", "tiny")
    assert (held(), (outside / "model.bin").read_text()) == ([".locks"], "kept")
