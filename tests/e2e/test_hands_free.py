"""Dictating with no key held."""

import pytest

from tests.rig.noises import noises
from tests.rig.processes import wait_until
from tests.rig.recordings import RATE
from tests.rig.sound import write_wav
from tests.rig.speech import spoken, words
from yazses.faults import Fault

SAID, OTHER = "Then write down what changed.", "Run the tests again."


def tap_in(desktop, mode, idle_seconds=60):
    desktop.config_dir.mkdir(exist_ok=True)
    settings = f'[hotkey]\nmode = "{mode}"\nidle_seconds = {idle_seconds}\n'
    (desktop.config_dir / "config.toml").write_text(settings)
    desktop.yazses("config", "set", "hotkey.mode", mode)
    desktop.screen.tap("Control_R")
    wait_until(lambda: (it := desktop.client.status()).mode == mode and it.microphone_open, mode)


def wait_for_words(desktop, text):
    wait_until(lambda: words(desktop.terminal.text) == words(text), lambda: desktop.terminal.text)


def wait_for_the_end(desktop):
    desktop.wait_for_state("idle")
    wait_until(lambda: not desktop.sound.microphone_is_open(), "the microphone to close")


@pytest.fixture(scope="module", autouse=True)
def _synthesise_first():
    for text in (SAID, OTHER, "Scratch that.", "Press enter.", "Stop listening."):
        spoken(text)


def test_one_tap_starts_and_one_ends(desk):
    tap_in(desk, "toggle")
    desk.sound.say(spoken(SAID))
    desk.screen.tap("Control_R")
    assert words(desk.typed()) == words(SAID)


def test_text_and_commands_come_at_each_pause_until_stop_listening(desk):
    tap_in(desk, "continuous")
    for said, expected in ((SAID, SAID), (OTHER, f"{SAID} {OTHER}")):
        desk.sound.say(spoken(said))
        wait_for_words(desk, expected)
    before = desk.terminal.settled()
    erased = "\x7f" * len(f" {desk.client.last().text}")
    for said, keys in (("Scratch that.", erased), ("Press enter.", f"{erased}\r")):
        desk.sound.say(spoken(said))
        wait_until(lambda it=keys: desk.terminal.text == before + it, lambda: desk.terminal.text)
    desk.sound.say(spoken("Stop listening."))
    wait_for_the_end(desk)
    assert desk.terminal.settled() == f"{before}{erased}\r"


def test_a_tap_ends_it_and_the_last_words_are_typed(desk):
    tap_in(desk, "continuous")
    desk.sound.say(spoken(SAID))
    desk.screen.tap("Control_R")
    wait_for_the_end(desk)
    assert words(desk.typed()) == words(SAID)


def test_a_change_of_window_ends_it_and_the_other_gets_no_word(desk):
    other = desk.screen.terminal()
    desk.screen.focus(desk.terminal)
    tap_in(desk, "continuous")
    desk.sound.say(spoken(OTHER))
    desk.screen.focus(other)
    wait_for_the_end(desk)
    desk.notifications.wait_for(Fault.LEFT_THE_WINDOW.value)
    assert (other.settled(), words(desk.client.last().text)) == ("", words(OTHER))
    other.close()


def test_noise_types_nothing_and_the_idle_time_ends_it(desk):
    [cough] = [each for each in noises() if each.name == "cough-1"]
    tap_in(desk, "continuous", idle_seconds=5)
    desk.sound.say(write_wav(desk.root / "cough.wav", cough.audio, RATE))
    wait_for_the_end(desk)
    desk.notifications.wait_for("hotkey.idle_seconds")
    assert desk.typed() == ""
