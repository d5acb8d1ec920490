import pytest

from yazses.config import triggers
from yazses.config.schema import Hotkey
from yazses.desktop.keyboard import hotkeys
from yazses.desktop.learning import NAMES, first_trigger
from yazses.desktop.linux.kernel.keycodes import keycode
from yazses.desktop.linux.kernel.presses import Presses
from yazses.desktop.linux.portal.hotkey import _proposals
from yazses.desktop.linux.x11.keysyms import fixed_code, hotkey_keysyms


def moves(script):
    """A name goes down, and with a minus before it comes up."""
    return [(each.lstrip("-"), each[0] != "-") for each in script.split()]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Alt + Control + Space", "ctrl+alt+space"),
        ("right-ctrl-f9", "right_ctrl+f9"),
        ("Right+Alt", "right_alt"),
        ("CapsLock", "caps_lock"),
        ("win+ctrl", "ctrl+super"),
        ("shift+mouse back", "shift+mouse_back"),
        ("left_ctrl+right_ctrl", "left_ctrl+right_ctrl"),
        ("code_256", "code_256"),
        *((it, None) for it in ("", "+", "space", "shift+a", "shift+insert", "right_shift")),
        *((it, None) for it in ("ctrl", "ctrl+ctrl", "f9+f10", "f25", "code_30", "code_999")),
    ],
)
def test_a_trigger_has_one_spelling_and_cannot_take_a_key_that_types(written, meant):
    assert triggers.canonical(written) == meant


def test_every_name_is_a_different_key_to_the_kernel_and_to_x11():
    assert len({keycode(name) for name in NAMES}) == len(NAMES)
    on_x11 = {fixed_code(name) or hotkey_keysyms(name)[0] for name in NAMES}
    assert len(on_x11 - {0}) == len(NAMES)


@pytest.mark.parametrize(
    ("key", "script", "reported"),
    [
        ("ctrl+alt+space", "left_alt right_ctrl space space -space", "HOTKEY_DOWN HOTKEY_UP"),
        ("ctrl+alt+space", "left_ctrl left_alt space -left_alt -space", "HOTKEY_DOWN HOTKEY_UP"),
        ("ctrl+alt+space", "left_ctrl -left_ctrl", ""),
        ("ctrl+alt+space", "left_ctrl space", "OTHER"),
        ("ctrl+alt+space", "space left_ctrl left_alt", "OTHER"),
        ("ctrl+space", "left_ctrl left_shift space", "SHIFT OTHER"),
        ("ctrl+space", "left_ctrl space left_shift", "HOTKEY_DOWN SHIFT"),
        ("ctrl+super", "left_super left_ctrl -left_super", "HOTKEY_DOWN HOTKEY_UP"),
        ("f9", "left_shift f9 -f9", "COMMAND_KEY_DOWN COMMAND_KEY_UP"),
        ("f9", "f9 left_shift -f9", "HOTKEY_DOWN SHIFT HOTKEY_UP"),
        ("mouse_back", "left_alt mouse_back -mouse_back", "OTHER HOTKEY_DOWN HOTKEY_UP"),
        ("code_256", "code_256 -code_256", "HOTKEY_DOWN HOTKEY_UP"),
    ],
)
def test_what_a_chord_reports(key, script, reported):
    seen, command_key = [], "shift+f9" if key == "f9" else "none"
    presses = Presses(hotkeys(Hotkey(key, command_key)), seen.append)
    for name, is_down in moves(script):
        presses.key("keyboard", keycode(name), int(is_down), 0)
    assert [happened.name for happened in seen] == reported.split()


@pytest.mark.parametrize(
    ("script", "learnt"),
    [
        ("-enter right_ctrl right_ctrl -right_ctrl", "right_ctrl"),
        ("left_ctrl right_alt space -right_alt", "ctrl+alt+space"),
        ("left_ctrl right_ctrl -left_ctrl", "left_ctrl+right_ctrl"),
    ],
)
def test_what_is_learnt(script, learnt):
    assert first_trigger(moves(script)) == learnt


@pytest.mark.parametrize(
    ("key", "proposed"),
    [
        *(("ctrl+alt+space", "CTRL+ALT+space"), ("right_super+enter", "LOGO+Return")),
        *(("scroll_lock", "Scroll_Lock"), ("ctrl+super", "F9"), ("mouse_back", "F9")),
    ],
)
def test_the_portal_is_asked_for_what_it_can_bind(key, proposed):
    [(_, options)] = _proposals(Hotkey(key))
    assert options["preferred_trigger"] == ("s", proposed)
