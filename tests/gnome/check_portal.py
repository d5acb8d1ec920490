"""Typing through GNOME's real RemoteDesktop portal, into foot under headless mutter.

Needs: mutter xdg-desktop-portal-gnome xwayland libgl1-mesa-dri
Run:   tests/run tests/gnome/check_portal.py
"""

import json
import time

import pytest

from tests.gnome.rig import Gnome
from tests.rig import dictating
from tests.rig.desktop import Desktop
from tests.rig.dictating import ASCII, FRENCH, WORLD, missing, wait_for_text
from tests.rig.processes import wait_until

TAB, SPACE, ALT = 0xFF09, 0x20, 0xFFE9


@pytest.fixture
def desk():
    with Desktop() as desktop, Gnome(desktop) as gnome:
        desktop.sound.up()
        desktop.notifications.up()
        desktop.gnome = gnome.up()
        yield desktop.start_daemon(stt_language="fr", hotkey_backend="none")


def answer_dialog(desk, *chords):
    assert missing(desk) == {"no_typing_backend"}
    for chord in chords:
        desk.gnome.tap(*chord)
        time.sleep(0.5)
    wait_until(lambda: "no_typing_backend" not in missing(desk), desk.daemon_output)


def test_once_allowed_it_types_and_pastes_what_the_layout_lacks(desk):
    answer_dialog(desk, [TAB], [SPACE], [ALT, ord("s")])  # Switch on, and Share.
    assert "typing goes through portal" in desk.daemon_output()
    desk.gnome.copy(b"mine")
    terminal = desk.gnome.terminal()
    dictating.record(desk, FRENCH, "ff_siwis")
    heard = desk.client.last().text
    assert "déjà" in heard
    desk.client.inject(text := f" {ASCII} {WORLD}")
    wait_for_text(terminal, heard + text)
    wait_until(lambda: desk.gnome.pasted() == b"mine", "the old clipboard")


def test_cancel_is_final_and_doctor_says_how_to_be_asked_again(desk):
    answer_dialog(desk, [ALT, ord("c")])
    assert missing(desk) == {"permission_declined"}
    checks = {
        check["name"]: check
        for check in json.loads(desk.yazses("doctor", "--json").stdout)["checks"]
    }
    assert "yazses restart" in checks["typing"]["fix"]
