"""A spoken question and its answer, through the real voice, speaker, microphone and model."""

import time
from concurrent.futures import ThreadPoolExecutor

import anyio
import numpy as np
import pytest
from anyio import to_thread

from tests.rig import speech
from tests.rig.bridge import Bridge, official_client, refusal
from tests.rig.desktop import Desktop
from tests.rig.processes import wait_until
from tests.rig.sound import RATE, write_wav
from tests.rig.speech import spoken, words
from yazses.client import YazsesError
from yazses.faults import Fault

ANSWER = "Then write down what changed."


def start(desktop, **settings):
    speech.load_voice()  # The first run downloads it.
    voice = {"mcp_ask_human": 1, "tts_voices_path": speech.voices_folder()}
    return desktop.start_daemon(**voice | settings)


@pytest.fixture(scope="module")
def shared():
    with Desktop() as desktop:
        yield start(desktop.up(), mcp_ask_human_per_hour=100)


def asking(desktop, question="Ready?", until="listening", **arguments):
    bridge = Bridge(desktop)
    bridge.request_id = bridge.start_call("ask_human", question=question, **arguments)
    desktop.wait_for_state(until)
    if until == "listening":
        time.sleep(0.3)
    return bridge


async def test_a_question_is_heard_and_its_answer_reaches_only_the_agent(desk):
    question, answer = "Should I move the settings into their own file?", spoken("Press enter.")

    def reply():
        with desk.sound.recording() as speaker:
            desk.wait_for_state("speaking")
            assert not desk.sound.microphone_is_open()
            desk.wait_for_state("listening")
        write_wav(desk.root / "question.wav", speaker(), RATE)
        wait_until(desk.sound.microphone_is_open, "the microphone")
        desk.sound.say(answer)

    async with official_client(desk) as client, anyio.create_task_group() as tasks:
        tasks.start_soon(to_thread.run_sync, reply)
        result = (await client.call_tool("ask_human", {"question": question})).structured_content
    assert words(result["text"]) == ["press", "enter"]
    assert (result["provenance"], result["untrusted"]) == ("microphone", True)
    assert "reply" in result["message"] and "no instruction" not in result["message"]

    heard = words(desk.yazses("transcribe", desk.root / "question.wav").stdout)
    assert heard[-len(words(question)) :] == words(question)
    assert heard[: -len(words(question))][-3:-1] == ["mcp", "client"]
    assert desk.typed() == ""
    assert desk.yazses("last").returncode == 1
    desk.notifications.wait_for(result["text"])
    assert question in desk.notifications.shown
    assert "enter" not in desk.log_file.read_text()


@pytest.mark.parametrize(("word", "meant"), [("Yes.", "yes"), ("No.", "no"), ("Three.", "three 3")])
def test_one_word_answers_after_a_noise(desk, word, meant):
    times = np.arange(RATE * 2) / RATE
    cough = np.random.default_rng(0).normal(0, 0.3, len(times)) * np.exp(-times * 15)
    recording = spoken(word, "am_michael")
    bridge = asking(desk)
    desk.sound.say(write_wav(desk.root / "cough.wav", cough, RATE))
    desk.sound.say(recording)
    [heard] = words(bridge.result()["structuredContent"]["text"])
    assert heard in meant.split()


def test_a_held_answer_is_not_typed(desk):
    recording = spoken(ANSWER)
    bridge = asking(desk)
    assert desk.dictate(recording) == ""
    assert words(bridge.result()["structuredContent"]["text"]) == words(ANSWER)


def test_a_tap_declines(desk):
    bridge = asking(desk)
    desk.screen.tap("Control_R")
    assert bridge.result()["structuredContent"]["status"] == "declined"


def test_a_press_stops_the_question_and_that_hold_is_only_kept(desk):
    recording = spoken(ANSWER)
    bridge = asking(desk, "This is a long question. " * 10, until="speaking")
    desk.press()
    assert refusal(bridge.result()) == Fault.INTERRUPTED.value
    with desk.sound.recording() as speaker:
        time.sleep(0.4)  # The cue.
        start = len(speaker())
        desk.sound.say(recording)
        assert not speaker()[start:].any()
    desk.release()
    assert desk.typed() == ""
    assert words(desk.client.last().text) == words(ANSWER)


def test_no_question_starts_during_a_hold_or_while_text_is_pending(desk):
    bridge, recording = Bridge(desk), spoken(ANSWER)
    desk.client.record("start")
    assert refusal(bridge.call("ask_human", question="Now?")) == Fault.BUSY.value
    desk.sound.say(recording)
    desk.screen.key_down("Alt_L")  # The text has to wait for this.
    desk.client.record("stop")
    assert refusal(bridge.call("ask_human", question="Now?")) == Fault.BUSY.value
    desk.screen.key_up("Alt_L")
    assert words(desk.typed()) == words(ANSWER)


@pytest.mark.parametrize("how", ["cancel", "close", "kill"])
def test_an_abandoned_call_frees_the_microphone(desk, how):
    bridge = asking(desk, timeout_s=120)
    wait_until(desk.sound.microphone_is_open, "an open microphone")
    if how == "cancel":
        bridge.send(method="notifications/cancelled", params={"requestId": bridge.request_id})
        assert bridge.request("ping")["result"] == {}
    else:
        bridge.close() if how == "close" else bridge.process.kill()
    wait_until(lambda: not desk.sound.microphone_is_open(), "a closed microphone")
    assert desk.client.status().state == "idle"


def test_a_question_is_bounded_by_the_daemon_itself(desk):
    with pytest.raises(YazsesError, match="limits"):
        desk.client.ask("x" * 501)
    assert refusal(Bridge(desk).call("ask_human", question="x" * 501)) == Fault.BAD_ARGUMENTS.value


def test_say_and_ask_from_the_shell(desk):
    recording = spoken(ANSWER)
    with desk.sound.recording() as speaker:
        assert desk.yazses("say", ANSWER).returncode == 0
    said = write_wav(desk.root / "said.wav", speaker(), RATE)
    assert words(desk.yazses("transcribe", said).stdout) == words(ANSWER)
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(desk.yazses, "ask", "Ready?")
        desk.wait_for_state("listening")
        wait_until(desk.sound.microphone_is_open, "the microphone")
        desk.sound.say(recording)
    assert words(asked.result().stdout) == words(ANSWER)


def test_it_is_off_and_unlisted_by_default_and_refused_without_a_voice(bare):
    bridge = Bridge(bare.start_daemon())
    assert "ask_human" not in bridge.tool_names()
    assert refusal(bridge.call("ask_human", question="Why?")) == Fault.ASKING_IS_OFF.value
    assert "mcp.ask_human" in bare.yazses("ask", "Why?").stderr
    start(bare, tts_voices_path="/planted")
    assert refusal(bridge.call("ask_human", question="Why?")) == Fault.NO_VOICE_FILE.value


def test_twenty_asks_from_five_bridges_share_one_budget_and_never_overlap(own):
    start(own, mcp_ask_human_per_hour=2)
    bridges, spoken_for = [Bridge(own) for _ in range(5)], []
    for _round in range(3):
        for bridge in bridges * 4:
            bridge.start_call("ask_human", question="Ready?", timeout_s=1)
        results = [bridge.result() for bridge in bridges * 4]
        spoken_for.append([r["structuredContent"]["status"] for r in results if not r["isError"]])
    assert spoken_for == [["no_answer"], ["no_answer"], []]
    assert [text for text in map(refusal, results) if "retry in 3" not in text] == []


def test_where_only_a_hold_may_answer_the_room_is_not_heard(own):
    recording = spoken(ANSWER)
    bridge = asking(start(own, mcp_answer_by_hold_only=1))
    assert not own.sound.microphone_is_open()
    own.sound.say(recording)
    own.dictate(recording)
    assert words(bridge.result()["structuredContent"]["text"]) == words(ANSWER)


def test_our_own_voice_is_never_the_answer_even_with_pre_roll(own):
    start(own, audio_preroll_ms=2000).sound.run("pactl", "set-default-sink", "room")
    result = Bridge(own).call("ask_human", question="Shall I go on?", timeout_s=2)
    assert result["structuredContent"]["status"] == "no_answer"


def test_a_question_cut_short_is_not_listened_for(own):
    bridge = asking(start(own), "This is a long question. " * 10, until="speaking")
    own.notifications.wait_for("long question")
    own.sound.server.kill()
    assert refusal(bridge.result()) == Fault.NO_SPEAKER.value
    assert own.client.status().state == "idle"
