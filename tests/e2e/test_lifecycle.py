"""The daemon starts anywhere, and stops without losing a word."""

import json
import os
import select
import shutil
import socket
import subprocess
import sys

import psutil
import pytest

from tests.rig.bridge import Bridge
from tests.rig.dictating import missing
from tests.rig.processes import wait_until
from tests.rig.speech import spoken, words
from yazses.desktop.linux import lock

SAID = "Then write down what changed."
ONLY_LOCKS = """
import fcntl, signal, sys
fcntl.lockf(file := open(sys.argv[1], "w"), fcntl.LOCK_EX | fcntl.LOCK_NB)
print(flush=True)
signal.pause()
"""
"""What a daemon of the first release does about its folder: it locks once, and repairs nothing."""


def older_daemon(desktop):
    desktop.socket.parent.mkdir(mode=0o700, exist_ok=True)
    command = sys.executable, "-c", ONLY_LOCKS, desktop.socket.with_name("daemon.lock")
    process = desktop.programs.start(*command, stdout=subprocess.PIPE)
    with process.stdout as pipe:
        assert pipe.readline()
    return process


def delete(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink()


def test_start_restart_and_stop(own):
    assert own.yazses("status").returncode == 1
    try:
        assert "ready" in own.yazses("start").stderr
        first = json.loads(own.yazses("status", "--json").stdout)
        assert (first["state"], first["pending"], first["model"]) == ("idle", 0, "parakeet")

        second = own.yazses("daemon")
        assert (second.returncode, "already running" in second.stderr) == (1, True)
        assert own.yazses("restart", YAZSES_HOTKEY_KEY="banana").returncode == 1
        assert own.yazses("restart", YAZSES_STT_REVISER="banana").returncode == 1
        assert own.client.status().pid == first["pid"]

        assert own.yazses("restart").returncode == 0
        assert own.client.status().pid != first["pid"]
    finally:
        assert own.yazses("stop").returncode == 0
    assert not own.socket.exists()
    assert "yazses start" in own.yazses("status").stderr


def test_deleting_its_files_makes_no_second_daemon_and_loses_no_words(own):
    said = own.start_daemon().dictate(SAID)
    following = own.client.follow()
    next(following)
    folder = own.socket.parent
    try:
        for path in (folder, folder / "daemon.lock", own.socket):
            delete(path)
            assert "already running" in own.yazses("start").stderr
            assert own.client.status().pid == own.daemon.pid
            wait_until((folder / "daemon.lock").exists, own.daemon_output)
            assert own.client.last().text == said
        assert (folder.stat().st_mode & 0o777, own.socket.stat().st_mode & 0o777) == (0o700, 0o600)
        own.terminal.clear()
        assert words(own.dictate(SAID)) == words(SAID)
        assert next(following).state == "holding"
    finally:
        following.close()
        own.yazses("stop")


def test_each_client_reaches_a_daemon_whose_folder_was_just_deleted(bare):
    bare.start_daemon()
    bridge, folder = Bridge(bare), bare.socket.parent
    delete(folder)
    assert bare.client.status().pid == bare.daemon.pid
    delete(folder)
    assert "already running" in bare.yazses("daemon").stderr
    assert json.loads(bare.yazses("status", "--json").stdout)["pid"] == bare.daemon.pid
    delete(folder)
    reply = bridge.request("tools/call", name="transcribe", arguments={"path": "/absent.wav"})
    assert "not running" not in json.dumps(reply) and bare.socket.exists()
    delete(folder)
    assert "has stopped" in bare.yazses("stop").stderr
    assert bare.daemon.wait(30) == 0


def test_a_daemon_whose_folder_was_moved_gives_way_to_the_one_in_its_place(bare):
    bare.start_daemon()
    psutil.Process(bare.daemon.pid).suspend()
    bare.socket.parent.rename(bare.root / "moved")
    older_daemon(bare)
    bare.socket.touch()
    psutil.Process(bare.daemon.pid).resume()
    assert bare.daemon.wait(30) == 0
    assert bare.socket.exists()


def test_restart_ends_older_daemons_with_and_without_their_lock_file(bare):
    first = older_daemon(bare)
    delete(bare.socket.parent)
    second = older_daemon(bare)
    try:
        assert bare.yazses("restart").returncode == 0
        assert first.poll() and second.poll()
        assert bare.client.status().state == "idle"
    finally:
        bare.yazses("stop")


def test_start_replaces_an_older_daemon_that_has_lost_its_socket(bare):
    older = older_daemon(bare)
    delete(bare.socket.parent)
    try:
        assert "started again" in bare.yazses("start").stderr
        assert older.poll() and bare.client.status().state == "idle"
    finally:
        bare.yazses("stop")


@pytest.mark.parametrize("deleted", [False, True])
def test_a_daemon_of_another_folder_or_user_is_left_alone(bare, monkeypatch, deleted):
    older = older_daemon(bare)
    if deleted:
        delete(bare.socket.parent)
    assert "not running" in bare.yazses("stop", XDG_RUNTIME_DIR=str(bare.root)).stderr
    assert lock.holders(bare.socket.parent) == [older.pid]
    monkeypatch.setattr("os.getuid", lambda: os.geteuid() + 1)
    assert lock.holders(bare.socket.parent) == []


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
    assert not list(own.root.rglob(".onnxruntime"))  # Its telemetry would keep a queue there.


def test_a_runtime_folder_that_cannot_be_made_is_named(bare):
    (blocked := bare.root / "a file").touch()
    refused = bare.yazses("start", XDG_RUNTIME_DIR=str(blocked))
    assert (refused.returncode, f"{blocked}/yazses cannot be made" in refused.stderr) == (1, True)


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
