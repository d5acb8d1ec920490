"""The daemon starts anywhere, outlives its devices, and stops without losing a word."""

import json
import select
import socket

import psutil

from tests.rig.processes import wait_until
from tests.rig.speech import spoken, words

SAID = "Then write down what changed."


def missing(desktop):
    return {notice.fault for notice in desktop.client.status().missing}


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


def test_the_sound_server_restarts_in_mid_hold(own):
    recording = spoken(SAID)
    own.start_daemon().press()
    own.sound.say(recording)
    own.sound.server.kill()
    own.notifications.wait_for("microphone stopped")
    own.release()
    assert words(own.typed()) == words(SAID)

    own.sound.stop()
    own.sound.up()
    wait_until(lambda: not missing(own), "the microphone")
    assert words(own.dictate(SAID)) == words(SAID) * 2


def test_the_display_restarts_in_mid_hold(own):
    recording = spoken(SAID)
    own.start_daemon().press()
    own.sound.say(recording)
    own.screen.stop()
    own.wait_for_state("idle")
    assert words(own.client.last().text) == words(SAID)
    assert missing(own)

    own.screen.up()
    own.terminal = own.screen.terminal()
    wait_until(lambda: not missing(own), "the display")
    assert words(own.dictate(SAID)) == words(SAID)
    assert "Traceback" not in own.daemon_output()
