"""A real key and real sound, through Wine, into Windows programs. `tests/wine/run` runs this."""

import time

import pytest

from tests.rig import overlay
from tests.rig.processes import wait_until
from tests.rig.speech import spoken, words
from tests.wine.rig import WineDesktop

SENTENCE = "The garden needs water before the weekend."


@pytest.fixture(scope="module")
def shared():
    with WineDesktop() as desktop:
        desktop.up().ask("start('notepad')")
        yield desktop.start_daemon()


@pytest.fixture
def desk(shared):
    shared.notepad = shared.bring_up("Notepad")
    shared.screen.tap("Shift_L")  # A key of the user's: the next text continues nothing.
    shared.ask("notepad_text(clear=True)")
    return shared


def test_a_held_key_puts_the_sentence_into_notepad_and_the_clipboard_is_restored(desk):
    desk.ask("clipboard('mine, été')")
    assert words(desk.dictate(SENTENCE)) == words(SENTENCE), desk.daemon_output()
    assert desk.ask("status('delivery')") == "real_paste"
    assert desk.ask("clipboard()") == ["mine, été", [1, 2, 3]]


def test_the_overlay_shows_and_leaves_the_focus_alone(desk):
    def width():
        return overlay.width_of(overlay.x11_picture(desk.screen), overlay.LIGHT)

    wait_until(lambda: not width(), "no overlay")
    desk.press()
    narrow = wait_until(width, desk.daemon_output)
    desk.sound.say(spoken(SENTENCE))
    wait_until(lambda: width() > narrow + 50, "the words in the overlay")
    assert desk.ask("front()") == desk.notepad
    desk.release()
    assert words(desk.typed()) == words(SENTENCE)


@pytest.mark.parametrize("delivery", ["keys", "auto"])
def test_every_script_arrives(desk, delivery):
    desk.set("applications.notepad.delivery", delivery)
    text = "Grüße, мир, 你好, שלום 🙂 {a|b}"
    desk.ask(f"Client().inject({text!r})")
    assert desk.typed() == text


def test_our_own_keys_are_not_taken_for_the_users(desk):
    """If they were, nothing could be erased, and the paste's Shift would count as a key press."""
    desk.set("applications.notepad.delivery", "keys")
    assert desk.dictate(SENTENCE)
    assert desk.dictate("Scratch that.") == "", desk.daemon_output()
    assert (kept := desk.dictate(SENTENCE))
    desk.screen.tap("x")
    assert desk.dictate("Scratch that.") == f"{kept}x"
    desk.set("applications.notepad.delivery", "auto")


def test_cmd_gets_keys_and_its_destructive_line_is_held(desk):
    (folder := desk.root / "precious").mkdir()
    desk.ask(f"start('cmd /k cd /d Z:{desk.root}', subprocess.CREATE_NEW_CONSOLE)")
    desk.bring_up("WineConsoleClass")
    desk.screen.run("xdotool", "type", line := "rd /s /q precious")
    desk.ask(f"Client().inject({line!r})")  # Wine's console drops Unicode keys, unlike Windows's.
    assert "name='cmd', kind='shell'" in desk.ask("status('program')")
    assert desk.ask("status('delivery')") == "keys"
    desk.hold("Press enter.")
    wait_until(lambda: desk.ask("status('held_enter')"), desk.daemon_output)
    assert folder.exists()
    desk.hold("Confirm.")
    wait_until(lambda: not folder.exists(), desk.daemon_output)


def test_altgr_is_no_ctrl(desk):
    desk.set("hotkey.key", "left_ctrl")
    desk.ask("press('left_ctrl', 0x21D, True), press('right_alt', 0x38, True)")
    time.sleep(1)
    state = desk.ask("status('state')")
    desk.ask("press('left_ctrl', 0x21D, False), press('right_alt', 0x38, False)")
    assert state == "idle"
    desk.ask("press('left_ctrl', 0x1D, True)")
    desk.wait_for_state("holding")
    desk.ask("press('left_ctrl', 0x1D, False)")
    desk.set("hotkey.key", "right_ctrl")


def test_a_hotkey_is_learnt_and_then_kept_from_the_window(desk):
    learning = desk.ask(f"start(['Z:{desk.scripts}/yazses.exe', 'config', 'hotkey'])")

    def is_learnt():
        desk.screen.tap("F5")
        time.sleep(0.5)
        return desk.ask("status('hotkey')") == "f5"

    wait_until(is_learnt, f"process {learning} to learn the key")
    time.sleep(3)
    desk.ask("notepad_text(clear=True)")
    assert words(desk.dictate(SENTENCE, "F5")) == words(SENTENCE)  # F5 would insert the date.
    desk.set("hotkey.key", "right_ctrl")


def test_an_administrators_window_gets_nothing_and_the_words_are_kept(desk):
    desk.yazses("stop")
    assert desk.ask(f"run_unelevated('Z:{desk.scripts}/yazses.exe start')") == 0
    desk.ask("Client().record('start')")
    desk.wait_for_the_microphone()
    desk.sound.say(spoken(SENTENCE))
    desk.ask("Client().record('stop')")
    assert desk.typed() == ""
    assert "runs as administrator" in desk.ask("status('notice').message"), desk.daemon_output()
    assert words(desk.yazses("last")) == words(SENTENCE)
