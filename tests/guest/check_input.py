"""evdev and uinput against a real kernel, and a real compositor with a German layout."""

import threading
import time

import pytest

from tests.guest.rig import UserKeyboard, dictates, german_desktop
from tests.rig import dictating
from tests.rig.dictating import ASCII, KEYS, WORLD, missing, wait_for_text
from tests.rig.processes import wait_until
from yazses.config.schema import Injection, Settings
from yazses.desktop.linux.backends import open_keyboard
from yazses.desktop.watcher import UserKeys


@pytest.fixture(scope="module")
def desk():
    with german_desktop() as desktop:
        yield desktop.start_daemon()


def test_a_hold_dictates(desk):
    assert not missing(desk)
    assert dictates(desk, desk.keys)


def test_a_keyboard_plugged_in_later_works_and_unplugging_it_ends_its_hold(desk):
    for _ in range(2):  # The second takes over the name of the first, as after a suspend.
        second = UserKeyboard(desk)
        second.wait_until_opened_by(desk.daemon.pid)
        assert dictates(desk, second, let_go=second.close)


def test_nothing_is_grabbed_and_our_own_keys_are_not_taken_for_the_users(desk):
    terminal = desk.sway.terminal()
    desk.client.inject("one")
    desk.client.inject("two")  # After a key of the user's, it would get no space.
    desk.keys.tap("Y")
    wait_for_text(terminal, "one twoz")
    desk.client.inject("three")
    wait_for_text(terminal, "one twozthree")


def test_the_layout_is_followed_and_the_rest_is_pasted(desk):
    terminal = desk.sway.terminal()
    desk.sway.copy(b"mine")
    desk.client.inject(ASCII + WORLD)
    wait_for_text(terminal, ASCII + WORLD)
    wait_until(lambda: desk.sway.pasted() == b"mine", "the old clipboard")


def test_caps_lock_changes_nothing(desk):
    terminal = desk.sway.terminal()
    desk.keys.tap("CAPSLOCK")
    wait_until(desk.keys.device.leds, "its light")
    desk.client.inject("Über")
    wait_for_text(terminal, "Über")
    desk.keys.tap("CAPSLOCK")


def test_typing_waits_while_a_key_is_down(desk):
    terminal = desk.sway.terminal()
    typing = threading.Thread(target=desk.client.inject, args=["jam " * 100])
    typing.start()
    wait_until(lambda: terminal.text, "the first letter")
    desk.keys.move("RIGHTCTRL", 1)
    so_far = terminal.settled()
    time.sleep(0.5)
    assert terminal.text == so_far != "jam " * 100
    desk.keys.move("RIGHTCTRL", 0)
    typing.join()
    wait_for_text(terminal, "jam " * 100)


def test_named_keys(desk, monkeypatch):
    terminal = desk.sway.terminal()
    dictating.join_session(desk, monkeypatch)
    keyboard = open_keyboard(Settings(injection=Injection("uinput")), lambda _: None, UserKeys())
    dictating.send_all(keyboard, [stroke for stroke, _ in KEYS])
    wait_for_text(terminal, "".join(sent for _, sent in KEYS))
    keyboard.close()
