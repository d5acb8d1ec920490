"""Several phrases in one hold: revised while it lasts, and typed from the release."""

import numpy as np
import pytest

from tests.rig import media, speech
from tests.rig.processes import wait_until
from tests.rig.sound import write_wav
from tests.rig.speech import words

SAID = [
    *media.SENTENCES,
    "Everything has to work on a fresh machine.",
    "Keep each function short and give it a clear name.",
    "Tell me when you are done.",
]


def recording(desktop):
    sound = np.concatenate([media.samples(each, pause_s=0.9) for each in SAID])
    return write_wav(desktop.root / "long.wav", sound[: -media.RATE * 9 // 10], media.RATE)


def test_it_arrives_whole_and_is_scratched_whole(desk):
    typed = desk.dictate(recording(desk))
    assert words(typed) == words(" ".join(SAID)) and desk.client.last().text == typed
    assert desk.dictate("Scratch that.") == typed + "\x7f" * len(typed)


def test_shift_tapped_as_it_starts_to_appear_costs_no_space(desk):
    sound = recording(desk)
    desk.press()
    desk.sound.say(sound)
    desk.release()
    wait_until(lambda: desk.terminal.text, desk.daemon_output, 120)
    desk.screen.tap("Shift_R")
    assert desk.typed() == desk.client.last().text


@pytest.mark.parametrize("rest", ["that fails.", "that covers the case where the list is empty."])
def test_a_pause_for_thought_leaves_no_stop_or_capital(desk, rest):
    sound = media.thinking("Write a test", rest)
    typed = desk.dictate(write_wav(desk.root / "thinking.wav", sound, media.RATE))
    assert typed.endswith(f"machine. Write a test {rest}")


def test_a_pause_after_a_sentence_keeps_its_stop(desk):
    sound = media.thinking("The build is broken.", "Find out why.")
    typed = desk.dictate(write_wav(desk.root / "sentences.wav", sound, media.RATE))
    assert "is broken. Find out" in typed


def test_a_reviser_reads_the_finished_phrases_again(own):
    own.start_daemon(stt_model="base", stt_reviser=speech.model_folder(), log_level="debug")
    own.press()
    own.sound.say(recording(own))
    wait_until(lambda: "revised phrase 1" in own.log_file.read_text(), own.daemon_output, 90)
    own.release()
    assert words(own.typed()) == words(" ".join(SAID))
