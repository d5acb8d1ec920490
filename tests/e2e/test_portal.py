"""The portal back ends against a stand-in. `tests/gnome` runs typing against the real thing."""

from functools import partial

import pytest
from jeepney.io.blocking import open_dbus_connection

from tests.rig import dictating
from tests.rig.dictating import missing
from tests.rig.portal import Portal
from tests.rig.processes import wait_until
from tests.rig.speech import words

SAID = "Then write down what changed."
THROUGH_PORTAL = {
    "hotkey_backend": "portal",
    "injection_backend": "portal",
    "injection_layout": "de",
}
DEAD_ACUTE = 0xFE51


@pytest.fixture
def desk(bare):
    bare.sound.up()
    bare.notifications.up()
    bare.portal = Portal(bare)
    return bare


def pressed(portal):
    assert [down for _, down in portal.keys] == [1, 0] * (len(portal.keys) // 2)
    return [keysym for keysym, down in portal.keys if down]


def test_a_shortcut_dictates(desk):
    portal = desk.start_daemon(**THROUGH_PORTAL, hotkey_command_key="pause").portal
    assert portal.shortcuts == [("dictate", "F9"), ("command", "Pause")]
    down, up = (partial(portal.shortcut, member) for member in ("Activated", "Deactivated"))
    dictating.speak(desk, down, up, SAID)
    assert words("".join(map(chr, pressed(portal)))) == words(SAID)

    portal.keys.clear()
    desk.client.inject(" äé")
    assert pressed(portal) == [ord(" "), ord("ä"), DEAD_ACUTE, ord("e")]
    assert "cannot be typed on this layout" in desk.yazses("inject", "日").stderr

    with open_dbus_connection(desk.env["DBUS_SESSION_BUS_ADDRESS"]) as another_program:
        portal.shortcut("Activated", by=another_program)
        assert desk.yazses("status").stdout.startswith("idle")

    down()
    desk.wait_for_state("holding")
    portal.end_session("GlobalShortcuts")
    desk.wait_for_state("idle")
    wait_until(lambda: "GlobalShortcuts" in portal.sessions, "a new session")


def test_the_user_is_asked_once_and_may_take_their_time(desk):
    portal = desk.portal
    portal.answer = None
    assert missing(desk.start_daemon(**THROUGH_PORTAL)) == {"no_typing_backend"}
    portal.allow_open_dialog()
    wait_until(lambda: not missing(desk), desk.daemon_output)

    portal.end_session("RemoteDesktop")  # As a locked screen does.
    wait_until(lambda: desk.daemon_output().count("typing goes through") == 2, "its token")
    desk.start_daemon(**THROUGH_PORTAL).client.inject("a")
    assert (portal.dialogs, pressed(portal)) == (1, [ord("a")])
    assert desk.log_file.with_name("remote-desktop.token").stat().st_mode & 0o077 == 0


def test_a_refusal_stands(desk):
    desk.portal.answer = 1
    assert missing(desk.start_daemon(**THROUGH_PORTAL)) == {"permission_declined"}
    assert "refused keyboard access" in desk.yazses("start").stderr  # This looks again.
    assert desk.portal.dialogs == 1
