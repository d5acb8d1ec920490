"""The overlay shows what is happening, and the terminal keeps the focus and gets every word."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from Xlib import X

from tests.rig import overlay, speech
from tests.rig.desktop import Desktop
from tests.rig.dictating import wait_for_text
from tests.rig.overlay import DARK, FAULT, HELD, LIGHT, QUESTION, RING, width_of
from tests.rig.processes import wait_until
from tests.rig.speech import spoken, words
from tests.rig.wayland import Sway

SAID = "Then write down what changed, and run the tests again."


@pytest.fixture(scope="module")
def shared():
    with Desktop() as desktop:
        desktop.env["YAZSES_TTS_VOICES_PATH"] = str(speech.voices_folder())
        desktop.env.pop("YAZSES_FEEDBACK_OVERLAY")
        desktop.up().start_daemon(mcp_ask_human="true")
        wait_until(lambda: overlay.is_following(desktop), desktop.daemon_output)
        yield desktop


def shown(desktop, colour=LIGHT):
    return width_of(overlay.x11_picture(desktop.screen), colour)


def wait_for(desktop, colour=LIGHT):
    return wait_until(lambda: shown(desktop, colour), f"the colour {colour}")


def wait_until_hidden(desktop):
    wait_until(lambda: not overlay.window(desktop.screen), "the overlay to go")


def test_on_x11_it_shows_the_words_and_takes_neither_the_focus_nor_a_click(desk):
    recording, display = spoken(SAID), desk.screen.display
    assert not overlay.window(desk.screen)
    desk.press()
    empty = wait_for(desk)
    desk.sound.say(recording)
    wait_until(lambda: shown(desk) > 2 * empty, "the words to widen the pill")

    pill, root = overlay.window(desk.screen), display.screen().root
    place = pill.get_geometry()
    assert abs(2 * place.x + place.width - root.get_geometry().width) <= 2
    root.warp_pointer(place.x + place.width // 2, place.y + place.height // 2)
    assert root.query_pointer().child in (X.NONE, display.get_input_focus().focus)
    assert display.get_input_focus().focus.id == desk.terminal.window
    desk.release()
    assert words(desk.typed()) == words(SAID)
    wait_until_hidden(desk)


def test_its_crash_costs_no_word_and_it_comes_back(desk):
    recording = spoken(SAID)
    desk.press()
    wait_for(desk)
    overlay.process(desk).kill()
    wait_until_hidden(desk)
    desk.sound.say(recording)
    wait_for(desk)
    desk.release()
    assert words(desk.typed()) == words(SAID)


def test_it_shows_a_question_a_held_enter_a_fault_and_an_open_microphone(desk):
    desk.client.inject("rm -rf build")
    desk.dictate("Press enter.")
    wait_for(desk, HELD)
    desk.dictate("Cancel.")
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(desk.client.ask, "Shall I deploy the new release to staging now?")
        wait_for(desk, QUESTION)
        desk.wait_for_state("listening")
        assert "staging" in next(desk.client.follow(live=True)).question
        desk.client.record("cancel")
        assert asked.result().outcome == "declined"
    desk.client.record("continuous")
    wait_until(lambda: shown(desk, RING) > 200, "a red ring")
    desk.sound.unplug()
    wait_for(desk, FAULT)
    desk.sound.plug()
    wait_until_hidden(desk)


def test_settings_hide_the_words_and_then_the_overlay(desk):
    recording, before = spoken(SAID), overlay.process(desk)
    desk.yazses("config", "set", "feedback.show_words", "false")
    wait_until(lambda: overlay.is_following(desk) and overlay.process(desk) != before, "another")
    desk.press()
    empty = wait_for(desk)
    desk.sound.say(recording)
    wait_until(lambda: "tests" in next(desk.client.follow(live=True)).words, "a draft")
    time.sleep(0.5)
    assert shown(desk) == empty
    desk.release()
    assert words(desk.typed()) == words(SAID)
    assert '"GTK can show it through x11."' in desk.yazses("doctor", "--json").stdout
    desk.yazses("config", "set", "feedback.overlay", "false")
    wait_until(lambda: not overlay.process(desk), "its process to end")


def test_on_sway_it_follows_the_active_screen_and_its_scale_and_takes_no_focus(bare):
    def pill(output):
        return width_of(overlay.sway_picture(sway, output), DARK)

    def hold(output):
        bare.client.record("start")
        return wait_until(lambda: pill(output), bare.daemon_output)

    recording = spoken(SAID)
    with Sway(bare) as sway:
        bare.sound.up()
        terminal = sway.up().terminal()
        bare.env["GTK_THEME"] = "Adwaita:dark"
        bare.start_daemon(feedback_overlay="true", hotkey_backend="none")
        wait_until(lambda: overlay.is_following(bare), bare.daemon_output)
        empty = hold("HEADLESS-1")
        bare.sound.say(recording)
        wait_until(lambda: pill("HEADLESS-1") > 2 * empty, "the words to widen the pill")
        assert sway.focused() == terminal.window
        bare.client.record("stop")
        bare.wait_for_state("idle")
        wait_for_text(terminal, bare.client.last().text)
        assert words(terminal.text) == words(SAID)
        wait_until(lambda: not pill("HEADLESS-1"), "the overlay to go")

        sway.run("swaymsg", "create_output")
        sway.run("swaymsg", "output HEADLESS-2 scale 2; focus output HEADLESS-2")
        hold("HEADLESS-2")
        wait_until(lambda: pill("HEADLESS-2") > 1.8 * empty, "a pill of twice the size")
        assert not pill("HEADLESS-1")
