"""Real speech, hotkey and typing, through the real portals of GNOME and KDE Plasma.

Run: tests/desktops/build && tests/run tests/desktops/check_portal.py
"""

import contextlib
import json
import time
from functools import partial

import pytest
from evdev import ecodes

from tests.desktops import gnome, plasma
from tests.rig import dictating
from tests.rig.desktop import Desktop
from tests.rig.dictating import ASCII, WORLD, missing, wait_for_text
from tests.rig.portal import with_own_entries
from tests.rig.processes import end, wait_until
from tests.rig.speech import words
from yazses.dictation.reconnector import CHECK_EVERY_S, LONGEST_RETRY_S

SAID = "Then write down what changed."
SYSTEMS = {
    "gnome-48": (gnome.Gnome, "trixie"),
    "gnome-50": (gnome.Gnome, "forky"),
    "plasma-5.27": (plasma.Plasma, "bookworm"),
    "plasma-6.3": (plasma.Plasma, "trixie"),
    "plasma-6.7": (plasma.Plasma, "forky"),
}


def on(*names):
    return pytest.mark.parametrize("desk", names, indirect=True)


@pytest.fixture
def desk(request):
    """A first start, with default settings."""
    kind, suite = SYSTEMS[request.param]
    with Desktop() as desktop:
        with_own_entries(desktop).sound.up()
        desktop.notifications.up()
        with kind(desktop, suite) as system:
            desktop.system = system.up()
            yield desktop.start_daemon()


def allow_all(desk):
    desk.system.allow_shortcut()
    desk.system.allow_typing()
    wait_until(lambda: not missing(desk), desk.daemon_output)
    assert "ready. Hold F9" in desk.yazses("start").stderr
    return desk.system.terminal()


def assert_dictates(desk, terminal):
    terminal.clear()
    down, up = (partial(desk.system.move, ecodes.KEY_F9, state) for state in (True, False))
    dictating.speak(desk, down, up, SAID)
    assert words(terminal.settled()) == words(SAID)


@on(*SYSTEMS)
def test_it_dictates_pastes_what_the_layout_lacks_and_asks_only_once(desk):
    terminal = allow_all(desk)
    assert_dictates(desk, terminal)
    desk.system.copy(b"mine")
    terminal.clear()
    desk.client.inject(text := f" {ASCII} {WORLD}")
    wait_for_text(terminal, text)
    wait_until(lambda: desk.system.pasted() == b"mine", "the old clipboard")

    assert not missing(desk.start_daemon())
    assert_dictates(desk, terminal)


@on("gnome-48", "gnome-50")
def test_a_stop_and_a_lock_are_silent_and_last_until_the_next_hold(desk):
    terminal = allow_all(desk)
    desk.notifications.shown.clear()
    desk.system.stop_sharing()
    for times, state in enumerate((contextlib.nullcontext, desk.system.as_if_locked), start=1):
        with state():
            time.sleep(3 * CHECK_EVERY_S)
            assert desk.daemon_output().count("typing goes through") == times
        assert_dictates(desk, terminal)
    assert (desk.daemon_output().count("has paused"), desk.notifications.shown) == (2, [])


@on("gnome-48", "gnome-50")
def test_cancel_is_final_and_doctor_says_how_to_be_asked_again(desk):
    for title in (gnome.SHORTCUT_DIALOG, gnome.TYPING_DIALOG):
        desk.system.answer(title, "LEFTALT+C")
    wait_until(lambda: missing(desk) == {"permission_declined"}, desk.daemon_output)
    checks = json.loads(desk.yazses("doctor", "--json").stdout)["checks"]
    fixes = {check["name"]: check["fix"] for check in checks}
    assert "yazses restart" in fixes["typing"] and "yazses restart" in fixes["hotkey"]


@on("plasma-6.3", "plasma-6.7")
def test_it_outlives_plasmas_portal_and_opens_system_settings_at_most_once(desk):
    terminal = allow_all(desk)
    end(desk.system.back_end)
    desk.system.serve_back_end()

    def both_are_back():
        return desk.daemon_output().count("goes through portal") == 4

    wait_until(both_are_back, desk.daemon_output, seconds=3 * LONGEST_RETRY_S)
    assert_dictates(desk, terminal)
    assert desk.system.settings_opened == (desk.system.suite == "trixie")


@on("plasma-6.7")
def test_a_declined_shortcut_is_never_called_ready(desk):
    desk.system.answer(plasma.SHORTCUT_DIALOG, "ESC")
    desk.system.allow_typing()
    wait_until(lambda: missing(desk) == {"no_shortcut"}, desk.daemon_output)
    assert missing(desk.start_daemon()) == {"no_shortcut"}
