"""Against XKB's real layouts."""

import pytest
from evdev import ecodes

from yazses.client import YazsesError
from yazses.desktop.linux.layout import layouts


@pytest.mark.parametrize(
    ("name", "caps_lock", "character", "keys"),
    [
        ("us", False, "Y", "LEFTSHIFT+Y"),
        ("us", True, "y", "LEFTSHIFT+Y"),
        ("us", False, "é", ""),
        ("us(dvorak)", False, "o", "S"),
        ("de", False, "y", "Z"),
        ("de", False, "@", "RIGHTALT+Q"),
        ("de", False, "^", "GRAVE SPACE"),
        ("de", False, "É", "EQUAL LEFTSHIFT+E"),
        ("fr", False, "é", "2"),
        ("ru", False, "ф", "A"),
    ],
)
def test_the_keys_for_a_character(name, caps_lock, character, keys):
    [layout] = layouts(name, caps_lock)
    chords = [[*press.held, press.code] for press in layout.get(character, ())]
    assert chords == [
        [ecodes.ecodes[f"KEY_{key}"] for key in chord.split("+")] for chord in keys.split()
    ]


def test_an_unknown_layout_is_refused():
    with pytest.raises(YazsesError, match="does not know"):
        layouts("klingon-qwerty", False)
