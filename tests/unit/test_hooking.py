"""What the hooks of Windows and macOS report and swallow."""

import pytest

from yazses.config.schema import Hotkey
from yazses.config.triggers import EITHER_SIDE, SPARE_KEYS, TYPING_KEYS
from yazses.desktop.keyboard import Input, hotkeys
from yazses.desktop.macos.keys import codes
from yazses.desktop.portable.hooking import Triggers
from yazses.faults import YazsesError

DOWN, UP, OTHER = Input.HOTKEY_DOWN, Input.HOTKEY_UP, Input.OTHER


def watch(trigger):
    seen = []
    return Triggers(hotkeys(Hotkey(trigger)), codes, seen.append, lambda: None), seen


@pytest.mark.parametrize(
    ("trigger", "moves", "inputs", "swallowed"),
    [
        ("f9", "+f9 +f9 -f9", [DOWN, UP], "+f9 +f9 -f9"),
        ("right_super", "+right_super +c -c -right_super", [DOWN, OTHER, UP], ""),
        ("ctrl+space", "+space -space", [OTHER], ""),
        # The key goes on repeating after its modifier has come up.
        (
            "ctrl+space",
            "+left_ctrl +space -left_ctrl +space -space",
            [DOWN, UP],
            "+space +space -space",
        ),
    ],
)
def test_only_a_triggers_own_key_is_kept_from_the_window(trigger, moves, inputs, swallowed):
    triggers, seen = watch(trigger)
    kept = [it for it in moves.split() if triggers.move(*codes(it[1:]), it[0] == "+")]
    assert (seen, kept) == (inputs, swallowed.split())


def test_a_hold_ends_when_the_keys_can_no_longer_be_seen():
    triggers, seen = watch("f9")
    triggers.move(*codes("f9"), True)
    triggers.lose_sight()
    assert seen == [DOWN, UP]


def test_a_key_that_the_system_lacks_is_refused():
    with pytest.raises(YazsesError, match="not on this keyboard"):
        watch("caps_lock")


def test_no_two_of_a_macs_keys_share_a_code():
    sides = [f"{side}_{name}" for side in ("left", "right") for name in EITHER_SIDE]
    assert all(map(codes, (*sides, *TYPING_KEYS)))
    found = [code for name in (*sides, *TYPING_KEYS, *SPARE_KEYS) for code in codes(name)]
    assert len(set(found)) == len(found)
