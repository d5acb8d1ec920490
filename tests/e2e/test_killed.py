"""What a killed daemon leaves changed on X11 is put back by the next, and nothing else is."""

import contextlib
import signal
import sys
from pathlib import Path

import pytest
from Xlib import X

from tests.rig import dictating
from yazses.actions import Stroke
from yazses.desktop.linux.x11.keyboard import X11Keyboard
from yazses.desktop.linux.x11.xkb import Xkb

FOREIGN = "日本語のテキストΩμ"
THEIRS = [0x01002603] * 2


@pytest.fixture
def desk(bare, monkeypatch):
    bare.screen.up()
    bare.terminal = bare.screen.terminal()
    bare.screen.tap("Shift_L")  # From now on the server shows the keymap of XTEST's keyboard.
    dictating.join_session(bare, monkeypatch)
    return bare


def keymap(desk):
    rows = desk.screen.display.get_keyboard_mapping(8, 248)
    return {code: list(row) for code, row in enumerate(rows, 8)}


def remap(desk, code, keysyms):
    desk.screen.display.change_keyboard_mapping(code, [keysyms])
    desk.screen.display.sync()


def keyboard():
    return contextlib.closing(X11Keyboard({}, lambda _: None))


def die_typing(desk, text):
    process = desk.screen.start(
        sys.executable, Path(dictating.__file__).with_name("dying.py"), text
    )
    assert process.wait(60) == -signal.SIGKILL


def test_the_next_start_restores_our_keycodes_and_no_others(desk):
    unused = [code for code, row in keymap(desk).items() if code > 8 and not any(row)]
    remap(desk, unused[0], THEIRS)
    before = keymap(desk)
    desk.start_daemon().client.inject(FOREIGN)
    desk.daemon.kill()
    lent = [code for code, row in keymap(desk).items() if row != before[code]]
    assert len(lent) == 5
    remap(desk, lent[0], THEIRS)
    desk.start_daemon()
    assert keymap(desk) == before | {lent[0]: before[unused[0]]}


def test_a_second_keyboard_such_as_doctors_leaves_a_live_ones_keycodes(desk):
    before = keymap(desk)
    with keyboard() as first:
        dictating.send_all(first, [Stroke(character) for character in FOREIGN])
        lent = keymap(desk)
        with keyboard():
            assert keymap(desk) == lent != before
    assert keymap(desk) == before


@pytest.mark.parametrize("killed", [False, True])
def test_a_key_taken_from_a_full_keymap_gets_its_meaning_back(desk, killed):
    for code, row in keymap(desk).items():
        if not any(row):
            remap(desk, code, THEIRS)
    before = keymap(desk)
    if killed:
        die_typing(desk, "日")
        assert keymap(desk) != before
    with keyboard() as typing:
        if not killed:
            dictating.send_all(typing, [Stroke("日")])
    assert keymap(desk) == before


@pytest.mark.parametrize("text", ["a", "A"])
def test_a_key_left_down_caps_lock_and_the_layout_are_put_back(desk, text):
    desk.screen.set_layout("us,ru")
    xkb = Xkb(desk.screen.display)
    xkb.lock(X.LockMask, 1)
    assert xkb.state() == (0, X.LockMask, 1)
    die_typing(desk, text)
    assert any(desk.screen.display.query_keymap()) and xkb.state()[1:] == (0, 0)
    with keyboard():
        assert not any(desk.screen.display.query_keymap())
        assert xkb.state() == (0, X.LockMask, 1)


def test_a_layout_that_the_user_has_chosen_since_stays(desk):
    desk.screen.set_layout("us,ru,de")
    xkb = Xkb(desk.screen.display)
    xkb.lock(0, 1)
    xkb.state()
    die_typing(desk, "a")
    xkb.lock(0, 2)
    xkb.state()
    with keyboard():
        assert xkb.state() == (0, 0, 2)
