"""The portal back ends against a stand-in. `tests/desktops` runs the real portals."""

import json
import time
from functools import partial

import pytest
from evdev import ecodes
from jeepney.io.blocking import open_dbus_connection

from tests.rig import dictating
from tests.rig.dictating import missing
from tests.rig.portal import Portal, with_own_entries
from tests.rig.processes import wait_until
from tests.rig.speech import words
from yazses.dictation.reconnector import CHECK_EVERY_S

SAID = "Then write down what changed."
THROUGH_PORTAL = {
    "hotkey_backend": "portal",
    "injection_backend": "portal",
    "injection_layout": "de",
}
DEAD_ACUTE = 0xFE51


@pytest.fixture
def desk(bare):
    with_own_entries(bare).sound.up()
    bare.notifications.up()
    return bare


def pressed(portal):
    assert [down for _, down in portal.keysyms] == [1, 0] * (len(portal.keysyms) // 2)
    return [keysym for keysym, down in portal.keysyms if down]


def hold(desk, portal):
    down, up = (partial(portal.shortcut, member) for member in ("Activated", "Deactivated"))
    portal.keysyms.clear()
    dictating.speak(desk, down, up, SAID)
    return "".join(map(chr, pressed(portal)))


def test_a_shortcut_dictates(desk):
    portal = Portal(desk)
    desk.start_daemon(**THROUGH_PORTAL, hotkey_command_key="pause")
    assert portal.shortcuts.keys == {"dictate": "F9", "command": "Pause"}
    assert "ready. Hold F9" in desk.yazses("start").stderr
    assert words(hold(desk, portal)) == words(SAID)

    portal.keysyms.clear()
    desk.client.inject(" äé")
    assert pressed(portal) == [ord(" "), ord("ä"), DEAD_ACUTE, ord("e")]
    assert "cannot be typed on this layout" in desk.yazses("inject", "日").stderr

    with open_dbus_connection(desk.env["DBUS_SESSION_BUS_ADDRESS"]) as another_program:
        portal.shortcut("Activated", by=another_program)
        assert desk.yazses("status").stdout.startswith("idle")

    portal.shortcut("Activated")
    desk.wait_for_state("holding")
    portal.end_session("GlobalShortcuts")
    desk.wait_for_state("idle")
    wait_until(lambda: "GlobalShortcuts" in portal.sessions, "a new session")


def test_the_user_is_asked_once_and_may_take_their_time(desk):
    portal = Portal(desk)
    portal.shortcuts.keys["dictate"], portal.allows = "F9", None
    token = desk.log_file.with_name("remote-desktop.token")
    token.parent.mkdir(mode=0o700)
    token.write_text("not a token")
    assert missing(desk.start_daemon(**THROUGH_PORTAL)) == {"no_typing_backend"}
    portal.allow_open_dialog()
    wait_until(lambda: not missing(desk), desk.daemon_output)

    portal.restart_back_end()
    wait_until(lambda: len(portal.sessions) == 2, desk.daemon_output)
    wait_until(lambda: desk.daemon_output().count("typing goes through") == 2, "its token")
    desk.start_daemon(**THROUGH_PORTAL).client.inject("a")
    assert (portal.dialogs, pressed(portal)) == (1, [ord("a")])
    assert token.stat().st_mode & 0o077 == 0


def test_a_refusal_stands(desk):
    portal = Portal(desk)
    portal.allows = False
    desk.start_daemon(**THROUGH_PORTAL)
    wait_until(lambda: missing(desk) == {"permission_declined"}, desk.daemon_output)
    assert "refused keyboard access" in desk.yazses("start").stderr  # This looks again.
    assert portal.dialogs == 2  # One for typing, and one for the shortcut.


def test_a_lock_is_waited_out_in_silence_and_a_stop_lasts_until_the_next_hold(desk):
    portal = Portal(desk)
    desk.start_daemon(**THROUGH_PORTAL)
    for times, interrupt in enumerate((portal.lock, partial(portal.end_session, "RemoteDesktop"))):
        interrupt()
        wait_until(lambda n=times: desk.daemon_output().count("has paused") > n, desk.daemon_output)
        time.sleep(1.5 * CHECK_EVERY_S)  # Long enough for it to ask again, if it would.
        assert "RemoteDesktop" not in portal.sessions and not missing(desk)
        portal.locked = False
        assert words(hold(desk, portal)) == words(SAID)

    portal.end_session("RemoteDesktop")  # Now the hold comes before the daemon has noticed.
    assert words(hold(desk, portal)) == words(SAID)
    assert (desk.notifications.shown, portal.dialogs) == ([], 2)

    portal.lock()
    assert "locked" in desk.yazses("inject", "a").stderr
    assert not missing(desk)


def test_a_held_enter_does_not_undo_a_stop(desk):
    portal = Portal(desk)
    desk.start_daemon(**THROUGH_PORTAL).client.inject("rm -rf build")
    dictating.record(desk, "Press enter.")
    assert desk.client.status().held_enter  # The daemon now keeps asking where the focus is.
    portal.end_session("RemoteDesktop")
    wait_until(lambda: not desk.client.status().held_enter, desk.daemon_output)
    wait_until(lambda: "has paused" in desk.daemon_output(), desk.daemon_output)
    assert "RemoteDesktop" not in portal.sessions


def test_plasma_is_given_key_codes_and_a_declined_shortcut_is_not_ready(desk):
    portal = Portal(desk, "Plasma 6.7")
    portal.shortcuts.keys["dictate"] = ""  # The user declined it at an earlier login.
    assert missing(desk.start_daemon(**THROUGH_PORTAL)) == {"no_shortcut"}
    assert "has given YazSes no key" in desk.yazses("start").stderr
    settings = {f"YAZSES_{name.upper()}": value for name, value in THROUGH_PORTAL.items()}
    checks = json.loads(desk.yazses("doctor", "--json", **settings).stdout)["checks"]
    assert "System Settings" in next(each["fix"] for each in checks if each["name"] == "hotkey")
    portal.choose_key("F8")
    wait_until(lambda: not missing(desk), desk.daemon_output)
    assert "ready. Hold F8" in desk.yazses("start").stderr

    desk.client.inject("Yz")
    shift, y, z = ecodes.KEY_LEFTSHIFT, ecodes.KEY_Z, ecodes.KEY_Y  # On a German keyboard
    assert portal.keycodes == [(shift, 1), (y, 1), (y, 0), (shift, 0), (z, 1), (z, 0)]
    assert portal.keysyms == []
