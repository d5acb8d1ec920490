"""What reaches an X11 terminal, whatever the layout and whatever the user does meanwhile."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.rig.dictating import wait_for_text
from tests.rig.processes import wait_until

MIXED = "Why? yz @{}[]\\|~^` é É ü ß ñ 日本語のテキスト 👩\u200d💻 می\u200cخواهم Ωμέγα"
DANGEROUS_WITH_CONTROL = ("mdc Mdc j z " * 84)[:1000]


@pytest.fixture
def pool():
    with ThreadPoolExecutor() as pool:
        yield pool


@pytest.mark.parametrize("caps_lock", [False, True])
@pytest.mark.parametrize("layout", ["de", "fr", "ru,us", "us"])
def test_any_text_on_any_layout(desk, layout, caps_lock):
    desk.screen.set_layout(layout)
    if caps_lock:
        desk.screen.tap("Caps_Lock")
    desk.client.inject(MIXED)
    wait_for_text(desk.terminal, MIXED)
    assert bool(desk.screen.display.screen().root.query_pointer().mask & 2) == caps_lock
    if caps_lock:
        desk.screen.tap("Caps_Lock")


def test_more_distinct_characters_than_there_are_spare_keys(desk):
    text = "".join(map(chr, range(0x4E00, 0x4E00 + 500)))
    desk.client.inject(text)
    wait_for_text(desk.terminal, text)

    def lent():
        rows = desk.screen.display.get_keyboard_mapping(8, 248)
        return [row for row in rows if 0x01004E00 <= row[0] < 0x01010000]

    assert lent()
    wait_until(lambda: not lent(), "the keymap to be restored")


def test_control_characters_are_never_typed(desk):
    assert desk.yazses("inject", "-", stdin="ls\r\nrm\tx\x1b[A\x03\u202e\n").returncode == 0
    assert desk.terminal.settled() == "ls rm x[A"


def test_text_continues_only_in_the_same_window_with_no_key_since(desk):
    desk.client.inject("One.")
    desk.client.inject("Two.")
    desk.screen.tap("slash")
    wait_until(lambda: desk.terminal.settled().endswith("/"), "the user's key")
    desk.client.inject("three")
    other = desk.screen.terminal()
    desk.client.inject("four")
    assert (desk.terminal.settled(), other.settled()) == ("One. Two./three", "four")
    other.close()


@pytest.mark.parametrize("modifier", ["Control_L", "Shift_R", "Alt_L"])
def test_typing_waits_for_a_held_modifier(desk, pool, modifier):
    desk.screen.key_down(modifier)
    typing = pool.submit(desk.client.inject, "mdc")
    time.sleep(0.3)
    assert desk.terminal.text == ""
    desk.screen.key_up(modifier)
    typing.result()
    assert desk.terminal.settled() == "mdc"


@pytest.mark.parametrize("seed", range(5))
def test_right_ctrl_during_a_burst_makes_no_control_key(desk, pool, seed):
    moments = random.Random(seed)
    typing = pool.submit(desk.client.inject, DANGEROUS_WITH_CONTROL)
    wait_until(lambda: desk.terminal.text, "the burst to begin")
    while not typing.done():
        desk.screen.key_down("Control_R")
        time.sleep(moments.choice([0, 0.001, 0.03]))
        desk.screen.key_up("Control_R")
        time.sleep(moments.uniform(0, 0.04))
    typing.result()
    assert desk.typed() == DANGEROUS_WITH_CONTROL


def test_a_burst_stops_when_the_focus_moves(desk, pool):
    other = desk.screen.terminal()
    desk.screen.focus(desk.terminal)
    typing = pool.submit(desk.client.inject, "x" * 50_000)
    wait_until(lambda: desk.terminal.text, "the burst to begin")
    desk.screen.focus(other)
    assert typing.exception().code == "focus_moved"
    assert other.settled() == ""
    other.close()


def test_our_own_keys_are_not_taken_for_the_users(desk):
    desk.client.inject("SHIFT")
    desk.screen.key_down("Control_R")
    desk.screen.key_up("Control_R")
    desk.client.inject("AGAIN")
    assert desk.typed() == "SHIFT AGAIN"
