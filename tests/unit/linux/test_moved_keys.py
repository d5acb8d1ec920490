"""Key codes follow the keys that an XKB option has moved."""

from evdev import ecodes

from yazses.actions import Stroke
from yazses.desktop.linux.layout import chords, layouts

KEYMAP = b"""xkb_keymap {
    xkb_keycodes { include "evdev" }; xkb_types { include "complete" };
    xkb_compat { include "complete" }; xkb_symbols { include "pc+us+%s" };
};"""


def test_escape_is_not_caps_lock_when_the_two_are_swapped():
    swapped = layouts(KEYMAP % b"capslock(swapescape)", False)
    assert chords(Stroke("escape"), swapped) == [[ecodes.KEY_CAPSLOCK]]
    assert chords(Stroke("escape"), layouts("us", False)) == [[ecodes.KEY_ESC]]


def test_control_is_not_caps_lock_when_the_two_are_swapped():
    swapped = layouts(KEYMAP % b"ctrl(swapcaps)", False)
    assert chords(Stroke("c", ("control",)), swapped) == [[ecodes.KEY_CAPSLOCK, ecodes.KEY_C]]
