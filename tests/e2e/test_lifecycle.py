"""The daemon starts anywhere, and stops without losing a word."""

import json
import select
import socket

import psutil

from tests.rig.dictating import missing
from tests.rig.processes import wait_until
from tests.rig.speech import spoken, words

SAID = "Then write down what changed."


def test_start_restart_and_stop(own):
    assert own.yazses("status").returncode == 1
    try:
        assert "ready" in own.yazses("start").stderr
        first = json.loads(own.yazses("status", "--json").stdout)
        assert (first["state"], first["pending"], first["model"]) == ("idle", 0, "base")

        second = own.yazses("daemon")
        assert (second.returncode, "already running" in second.stderr) == (1, True)
        assert own.yazses("restart", YAZSES_HOTKEY_KEY="banana").returncode == 1
        assert own.client.status().pid == first["pid"]

        assert own.yazses("restart").returncode == 0
        assert own.client.status().pid != first["pid"]
    finally:
        assert own.yazses("stop").returncode == 0
    assert not own.socket.exists()
    assert "yazses start" in own.yazses("status").stderr


def test_the_daemon_imports_nothing_from_the_working_folder(bare, monkeypatch):
    (bare.root / "msgspec.py").write_text("open('ran', 'w')")
    monkeypatch.chdir(bare.root)
    try:
        assert bare.yazses("start").returncode == 0
    finally:
        bare.yazses("stop")
    assert not (bare.root / "ran").exists()


def test_a_failed_start_says_why(bare):
    (bare.root / "model.bin").write_bytes(b"not a model")
    result = bare.yazses("start", YAZSES_STT_MODEL=str(bare.root))
    assert (result.returncode, "model cannot be loaded" in result.stderr) == (1, True)
    assert "Traceback" not in result.stderr


def test_a_stale_socket_heals_and_nothing_uses_the_network(own):
    own.start_daemon().daemon.kill()
    assert own.socket.exists()
    with socket.create_server(("127.0.0.1", 0)) as hub:
        own.env["HF_ENDPOINT"] = f"http://127.0.0.1:{hub.getsockname()[1]}"
        assert words(own.start_daemon().dictate(SAID)) == words(SAID)
        assert psutil.Process(own.daemon.pid).net_connections("inet") == []
        assert not select.select([hub], [], [], 0)[0]


def test_sigterm_types_what_was_said_first(own):
    recording = spoken(SAID)
    own.start_daemon().press()
    own.sound.say(recording)
    own.daemon.terminate()
    own.release()
    assert own.daemon.wait(30) == 0
    assert words(own.terminal.settled()) == words(SAID)


def test_it_starts_with_nothing_and_picks_the_desktop_up(bare):
    bare.start_daemon()
    assert len(missing(bare)) == 2
    assert "microphone" in bare.yazses("status").stdout
    assert bare.yazses("inject", "hello").returncode == 1

    bare.up()
    wait_until(lambda: "no_microphone" not in missing(bare), "the microphone")
    assert "ready" in bare.yazses("start").stderr  # It hands over DISPLAY.
    assert words(bare.dictate(SAID)) == words(SAID)
