"""A first run, or an upgrade: `base` serves until Parakeet is there."""

import os
import shutil

import pytest

from tests.rig import speech
from tests.rig.hub import Hub
from tests.rig.processes import wait_until
from tests.rig.speech import spoken, words
from yazses.faults import Fault

SAID = "Then write down what changed."


def install(desktop, name):
    folder = desktop.root / "data/yazses/models" / name
    return shutil.copytree(speech.model_folder(name), folder, copy_function=os.symlink)


@pytest.fixture
def hub(own):
    """The desktop has only `base`, and a hub whose files fail their digests."""
    with Hub({"tokenizer.json": b"{}", "model.safetensors": bytes(4_000_000)}) as hub:
        own.env.update(XDG_DATA_HOME=str(own.root / "data"), HF_ENDPOINT=hub.url)
        own.env.pop("HF_HUB_OFFLINE", None)
        install(own, "base")
        yield hub


def test_the_network_is_used_only_when_asked_and_a_failure_leaves_dictation_working(own, hub):
    assert words(own.start_daemon().dictate(SAID)) == words(SAID)
    assert own.yazses("start", HF_HUB_OFFLINE="1").returncode == 0
    assert (own.client.status().download, hub.requests) == (None, [])
    assert "Parakeet is not installed yet" in own.yazses("doctor").stdout

    told = own.yazses("start").stderr
    assert "2.5 GB" in told and "CC BY 4.0" in told
    wait_until(lambda: not own.client.status().download, own.daemon_output, seconds=120)
    status = own.client.status()
    assert hub.requests and status.model == "base"
    assert status.notice.message == Fault.PARAKEET_NOT_FETCHED.value
    assert not (own.root / "data/yazses/models/parakeet").exists()
    assert words(own.dictate(SAID)) == words(SAID) * 2


def test_the_daemon_changes_over_between_two_holds(own, hub):
    own.start_daemon().press()
    install(own, "parakeet")
    assert own.yazses("models", "download", "parakeet").returncode == 0
    own.sound.say(spoken(SAID))
    assert own.client.status().model == "base"
    own.release()
    assert words(own.dictate(SAID)) == words(SAID) * 2  # Parakeet is loading during this hold.
    wait_until(lambda: own.client.status().model == "parakeet", own.daemon_output, seconds=120)
    assert words(own.dictate(SAID)) == words(SAID) * 3
    assert hub.requests == []


def test_a_damaged_parakeet_gives_way_to_base(own, hub):
    (weights := install(own, "parakeet") / "parakeet-int8.safetensors").unlink()
    weights.write_bytes(b"cut short")
    status = own.start_daemon().client.status()
    assert status.notice, own.log_file.read_text()
    assert (status.model, status.notice.message) == ("base", Fault.PARAKEET_BROKEN.value)
    assert words(own.dictate(SAID)) == words(SAID)
