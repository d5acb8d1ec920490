"""A running daemon follows its settings."""

import time

import pytest

from tests.rig.desktop import Desktop
from tests.rig.processes import wait_until
from tests.rig.speech import spoken, words

SAID = "Then write down what changed."


@pytest.fixture(scope="module")
def shared():
    with Desktop() as desktop:
        desktop.up().yazses("config", "set", "stt.model", "base")
        yield desktop.start_daemon()


def change(desktop, name, value):
    done = desktop.yazses("config", "set", name, value)
    assert done.returncode == 0, done.stderr
    return done.stderr


def test_a_hold_ends_with_its_own_key_and_then_the_new_one_works(desk):
    recording = spoken(SAID)
    desk.press()
    told = change(desk, "hotkey.key", "f9")
    assert 'hotkey.key is now "f9", and was "right_ctrl"' in told and "next dictation" in told
    assert desk.client.status().hotkey == "right_ctrl"
    desk.sound.say(recording)
    desk.release()
    assert words(desk.typed()) == words(SAID)
    assert "has applied it" in change(desk, "hotkey.key", "f9")
    desk.screen.key_down("Control_R")
    time.sleep(0.3)
    assert desk.client.status().state == "idle"
    desk.screen.key_up("Control_R")
    desk.terminal.clear()
    assert words(desk.dictate(SAID, key="F9")) == words(SAID)
    change(desk, "hotkey.key", "right_ctrl")


def test_a_bad_edit_names_its_line_and_keeps_the_last_good_settings(desk):
    good = (file := desk.config_dir / "config.toml").read_text()
    file.write_text('[stt]\nmodel = "base"\n\n[hotkey]\nkey = "banana"\n')
    desk.notifications.wait_for("Line 5 of config.toml")
    assert "Line 5" in desk.yazses("status").stdout
    assert words(desk.dictate(SAID)) == words(SAID)
    file.write_text(f"{good}\n[audio]\npreroll_ms = 500\n")
    wait_until(desk.sound.microphone_is_open, "the pre-roll to open the microphone")
    file.write_text(good)
    wait_until(lambda: not desk.sound.microphone_is_open(), "the microphone to close")


def test_a_setting_with_no_effect_is_pointed_out(desk):
    good = (file := desk.config_dir / "config.toml").read_text()
    file.write_text(f"{good}\n[audio]\nprerol_ms = 500\n")
    desk.notifications.wait_for("A setting has no effect")
    file.write_text(good)
    assert "no command works" in change(desk, "hotkey.command_key", "right_ctrl")
    file.write_text(good)


def test_a_variable_that_overrides_the_setting_is_named(desk):
    told = desk.yazses("config", "set", "text.shell_lines", "true").stderr
    assert "YAZSES_TEXT_SHELL_LINES overrides it" in told


def test_the_model_changes_and_one_that_cannot_load_leaves_it_working(desk):
    assert "Dictation uses parakeet" in change(desk, "stt.model", "parakeet")
    refused = desk.yazses("config", "set", "stt.model", desk.root)
    assert (refused.returncode, "keeps the model" in refused.stderr) == (1, True)
    assert desk.client.status().model == "parakeet"
    assert words(desk.dictate(SAID)) == words(SAID)
    assert desk.client.status().pid == desk.daemon.pid
