"""Things break around the real daemon. It says so, loses no finished speech, and goes on."""

import shutil
import signal
import time

import numpy as np
import pytest

from tests.rig import faults, speech
from tests.rig.bridge import Bridge
from tests.rig.desktop import BIN, Desktop
from tests.rig.dictating import missing
from tests.rig.processes import wait_until
from tests.rig.sound import read_audio, write_wav
from tests.rig.speech import spoken, words
from yazses.faults import Fault

SAID = "Then write down what changed."
NEXT = "Please move the settings."
STOPPED_S = 60


@pytest.fixture(autouse=True)
def recordings():
    """Made now, and not in the middle of a hold."""
    spoken(SAID), spoken(NEXT)


@pytest.fixture(scope="module")
def shared():
    speech.load_voice()
    with Desktop() as desktop:
        desktop.up().failing_reads = faults.failing_reads(desktop)
        yield desktop.start_daemon(
            mcp_ask_human=1, mcp_consent_acknowledged=1, tts_voices_path=speech.voices_folder()
        )


def told(desktop, fault):
    desktop.notifications.wait_for(fault.value)


def logged(desktop, line):
    wait_until(lambda: line in desktop.log_file.read_text(), desktop.log_file.read_text)


def hold_and_say(desktop):
    desktop.press()
    desktop.sound.say(spoken(SAID))


def assert_the_next_dictation_works(desktop):
    wait_until(lambda: not missing(desktop), desktop.daemon_output)
    desktop.typed()
    desktop.terminal.clear()
    assert words(desktop.dictate(NEXT)) == words(NEXT)


def test_the_sound_server_dies_in_mid_hold(own):
    hold_and_say(own.start_daemon())
    own.sound.server.kill()
    told(own, Fault.MICROPHONE_LOST)
    own.release()
    assert words(own.typed()) == words(SAID)

    own.sound.stop()
    own.sound.up()
    assert_the_next_dictation_works(own)


def test_the_display_dies_in_mid_hold(own):
    hold_and_say(own.start_daemon())
    own.screen.stop()
    told(own, Fault.NO_DISPLAY)
    own.wait_for_state("idle")
    assert words(own.client.last().text) == words(SAID)
    assert missing(own)

    own.screen.up()
    own.terminal = own.screen.terminal()
    assert_the_next_dictation_works(own)
    assert "Traceback" not in own.daemon_output()


def test_a_client_is_killed_while_its_text_is_typed_and_a_dictation_waits(desk):
    client = desk.programs.start(BIN / "yazses", "inject", "X" * 100_000)
    wait_until(lambda: desk.terminal.text, "the typing to begin")
    hold_and_say(desk)
    client.kill()
    logged(desk, "inject was cancelled: its client hung up")
    desk.release()
    assert words(desk.typed().lstrip("X")) == words(SAID)
    assert not any(desk.screen.display.query_keymap())
    assert_the_next_dictation_works(desk)


def test_a_client_is_killed_while_its_question_is_answered(desk):
    client = desk.programs.start(BIN / "yazses", "ask", "Ready?")
    desk.wait_for_state("listening")
    hold_and_say(desk)
    client.kill()
    logged(desk, "ask was cancelled: its client hung up")
    wait_until(lambda: not desk.sound.microphone_is_open(), "a closed microphone")
    desk.release()
    assert desk.typed() == ""  # It was an answer.
    assert_the_next_dictation_works(desk)


def test_the_bridge_is_killed_in_mid_call_and_in_mid_hold(desk):
    long = write_wav(desk.root / "long.wav", np.tile(read_audio(spoken(NEXT)), 300), 16_000)
    bridge = Bridge(desk)
    params = {"name": "transcribe", "arguments": {"path": str(long)}, "_meta": {"progressToken": 1}}
    bridge.send(id=1, method="tools/call", params=params)
    assert bridge.receive()["method"] == "notifications/progress"
    hold_and_say(desk)
    bridge.process.kill()
    logged(desk, "call_tool was cancelled: its client hung up")
    desk.release()
    assert words(desk.typed()) == words(SAID)
    bridge = Bridge(desk)
    result = bridge.call("transcribe", path=str(spoken(NEXT)))["structuredContent"]
    while "text" not in result:  # On a busy machine it becomes a job.
        result = bridge.call("job_status", job_id=result["job_id"], wait_s=10)["structuredContent"]
    assert words(result["text"]) == words(NEXT)
    assert_the_next_dictation_works(desk)


def test_the_decoder_raises_once(desk):
    desk.failing_reads.write_text("x")
    assert words(desk.dictate(SAID)) == words(SAID)
    assert not desk.failing_reads.read_text()
    logged(desk, "planted in the decoder")
    assert not desk.client.status().notice


def test_the_decoder_raises_every_time(desk):
    desk.failing_reads.write_text("x" * 1000)
    try:
        assert desk.dictate(SAID) == ""
        told(desk, Fault.DECODE_FAILED)
    finally:
        desk.failing_reads.write_text("")
    assert_the_next_dictation_works(desk)


def test_the_disk_is_full(own):
    disk = faults.Disk(own)
    assert own.yazses("vocab", "add", "Grafana").returncode == 0
    with disk.full():
        assert words(own.start_daemon().dictate(SAID)) == words(SAID)
        told(own, Fault.DISK_FULL)
        for change in (["vocab", "add", "Loki"], ["config", "set", "hotkey.key", "f9"]):
            refused = own.yazses(*change)
            assert (refused.returncode, "space" in refused.stderr) == (1, True)
        assert [file.name for file in own.config_dir.iterdir()] == ["vocabulary.txt"]
        assert own.yazses("vocab", "list").stdout.split() == ["Grafana"]
    assert_the_next_dictation_works(own)
    logged(own, "clip 2: ")
    assert own.notifications.shown.count(Fault.DISK_FULL.value) == 1


def test_the_model_file_is_cut_short(own):
    folder = shutil.copytree(speech.model_folder(), own.root / "model")
    hold_and_say(own.start_daemon(stt_model=folder))
    with (folder / "model.bin").open("r+b") as file:
        file.truncate(5_000_000)
    own.release()
    assert words(own.typed()) == words(SAID)

    own.programs.stop()
    failed = own.yazses("start", YAZSES_STT_MODEL=str(folder))
    assert (failed.returncode, Fault.BAD_MODEL.value in failed.stderr) == (1, True)
    shutil.copy(speech.model_folder() / "model.bin", folder)
    assert_the_next_dictation_works(own.start_daemon(stt_model=folder))


def test_the_process_is_stopped_for_a_minute_in_mid_hold(own):
    hold_and_say(own.start_daemon())
    time.sleep(0.5)  # The last word is still on its way.
    own.daemon.send_signal(signal.SIGSTOP)
    try:
        resume_at = time.monotonic() + STOPPED_S
        own.release()
        assert Fault.CONNECTION_LOST.value in own.yazses("status").stderr
        time.sleep(max(0, resume_at - time.monotonic()))
    finally:
        own.daemon.send_signal(signal.SIGCONT)
    assert words(own.typed()) == words(SAID)
    told(own, Fault.MICROPHONE_LOST)
    assert_the_next_dictation_works(own)
