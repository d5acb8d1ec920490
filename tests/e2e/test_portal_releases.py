"""The portal's hotkey on each release that the stand-in follows, and what it needs on the disk."""

import contextlib
import subprocess
import sys
from pathlib import Path

import pytest

from tests.rig import dictating
from tests.rig.portal import Portal, is_valid_entry, with_own_entries
from tests.rig.portal_releases import RELEASES
from tests.rig.processes import wait_until
from yazses.client import YazsesError
from yazses.config.schema import Hotkey, Injection
from yazses.desktop.keyboard import Input
from yazses.desktop.linux.portal import identity, session
from yazses.desktop.linux.portal.hotkey import PortalWatcher
from yazses.desktop.linux.portal.keyboard import PortalKeyboard, token_file
from yazses.desktop.linux.surroundings import Surroundings
from yazses.desktop.watcher import UserKeys

CANNOT_BIND = "Plasma 5.27, portal 1.18"


@pytest.fixture
def log_in(bare, monkeypatch):
    def log_in(release):
        with_own_entries(bare).notifications.up()
        portal = Portal(bare, release)
        dictating.join_session(bare, monkeypatch)
        for name in ("XDG_DATA_HOME", "XDG_CURRENT_DESKTOP", "KDE_SESSION_VERSION"):
            monkeypatch.setenv(name, bare.env.get(name, ""))
        return portal

    return log_in


def watching(inputs, **settings):
    return contextlib.closing(PortalWatcher(Hotkey(**settings), inputs.append))


@pytest.mark.parametrize("release", [name for name in RELEASES if name != CANNOT_BIND])
def test_the_key_works_at_every_login_and_the_user_is_troubled_only_at_the_first(log_in, release):
    portal = log_in(release)
    for _login in range(2):
        with watching(inputs := []) as watcher:
            assert watcher.hotkey == "F9"
            for member in ("Activated", "Activated", "Deactivated"):
                portal.shortcut(member)
            wait_until(lambda seen=inputs: Input.HOTKEY_UP in seen, "the release")
        assert inputs == [Input.HOTKEY_DOWN, Input.HOTKEY_UP]
        assert portal.dialogs + portal.shortcuts.settings_opened == RELEASES[release].binds


def test_a_plasma_5_that_cannot_bind_is_not_said_to_have_refused(log_in):
    portal = log_in(CANNOT_BIND)
    with pytest.raises(YazsesError, match="Plasma 5's portal cannot bind") as raised:
        watching([])
    assert (raised.value.code, portal.shortcuts.settings_opened) == ("no_hotkey_backend", 0)


@pytest.mark.parametrize("release", ["GNOME 48", "Plasma 6.4"])
def test_a_cancelled_dialog_is_a_refusal_where_the_desktop_would_ask_again(log_in, release):
    log_in(release).allows = False
    with pytest.raises(YazsesError, match="asks again"):
        watching([])


def test_a_shortcut_that_plasma_keeps_as_declined_has_no_key_until_it_is_given_one(log_in):
    portal = log_in("Plasma 6.7")
    portal.allows = False
    with watching([]) as watcher:
        assert watcher.hotkey == ""
        portal.choose_key("F8")
        wait_until(lambda: watcher.hotkey == "F8", "the new key")


def test_a_command_key_is_bound_when_it_is_set_and_never_shares_the_hotkey(log_in):
    portal = log_in("Plasma 6.3")
    with watching([]):
        assert portal.shortcuts.keys == {"dictate": "F9"}
    with watching([], command_key="right_alt"):
        assert portal.shortcuts.keys == {"dictate": "F9", "command": "F10"}
    portal.shortcuts.keys.clear()
    with watching([], command_key="f9"):
        assert portal.shortcuts.keys == {"dictate": "F10", "command": "F9"}


def test_a_desktop_that_never_answers_is_given_up_on(log_in, monkeypatch):
    log_in("Plasma 6.3").hangs = True
    monkeypatch.setattr(session, "PATIENCE_S", 0)
    with pytest.raises(YazsesError, match="does not answer CreateSession") as raised:
        watching([])
    assert raised.value.code == "no_hotkey_backend"  # Unlike a refusal, this is tried again.


def test_an_entry_that_cannot_be_written_is_named_as_the_cause(log_in):
    log_in("GNOME 50")
    identity.entry_file().parent.touch()
    with pytest.raises(YazsesError, match=r"app id is required.*YazSes\.desktop"):
        watching([])


def test_the_entry_starts_a_python_whose_path_needs_quoting(log_in, bare, monkeypatch):
    log_in("GNOME 50")
    python = bare.root / '100% "of" $HOME\'s `back\\slash`'
    python.write_text(f'#!/bin/sh\necho "$@" >{bare.root}/arguments\n')
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    (own_launcher := identity.entry_file().with_name("yazses.desktop")).parent.mkdir()
    own_launcher.write_text("[Desktop Entry]\nExec=yazses record toggle\n")
    identity.write_entry()
    assert is_valid_entry(identity.entry_file()) and own_launcher.exists()
    subprocess.run(["gio", "launch", identity.entry_file()], env=bare.env, check=True)
    arguments = Path(bare.root, "arguments")
    assert wait_until(lambda: arguments.exists() and arguments.read_text(), "GLib to start it") == (
        "-P -m yazses start\n"
    )


@pytest.mark.parametrize("stored", [b"of_the_former_id", b"two words\n", b"\xff\0"])
def test_a_token_that_is_of_no_use_costs_one_dialog(log_in, stored):
    portal = log_in("GNOME 50")
    token_file().parent.mkdir()
    token_file().write_bytes(stored)
    for _login in range(2):
        PortalKeyboard(Surroundings(Injection(layout="us"), UserKeys())).close()
    assert portal.dialogs == 1
