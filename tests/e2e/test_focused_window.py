"""Which process owns the focused window, under a real, headless sway."""

import os
import signal
from unittest import mock

import pytest
from jeepney import DBusAddress, Properties, message_bus
from jeepney.io.blocking import open_dbus_connection

from tests.rig.processes import wait_until
from tests.rig.wayland import Sway
from yazses.actions import Window
from yazses.desktop.linux.wayland.focus import focused_window


@pytest.fixture
def sway(bare):
    with Sway(bare) as compositor, mock.patch.dict(os.environ, compositor.up().env, clear=True):
        yield compositor


def titled(sway, title):
    return sway.terminal("sh", "-c", r'printf "\033]2;%s\007" "$0"; exec sleep 600', title)


def wait_for(window):
    wait_until(lambda: focused_window() == window, lambda: (window, focused_window()))


def test_sway_names_the_terminal_that_has_the_focus(sway):
    terminals = {title: titled(sway, title) for title in ('vim "a}.py"', "✳ déjà vu")}
    for title, terminal in terminals.items():
        sway.focus(terminal)
        assert focused_window().pid == terminal.process.pid
        wait_for(Window(terminal.process.pid, title))


@pytest.mark.parametrize("command", ["floating enable", "fullscreen", "splitv; layout tabbed"])
def test_sway_names_a_terminal_wherever_it_is_placed(sway, command):
    sway.terminal()
    terminal = sway.terminal()
    sway.run("swaymsg", command)
    assert focused_window().pid == terminal.process.pid


@pytest.mark.parametrize("command", ["workspace empty", "focus parent", "move scratchpad"])
def test_no_window_is_named_when_none_has_the_focus(sway, command):
    sway.terminal()
    sway.run("swaymsg", command)
    assert focused_window() == Window()


def test_a_frozen_sway_names_no_window_until_it_runs_again(sway):
    terminal = sway.terminal()
    sway.server.send_signal(signal.SIGSTOP)
    try:
        assert focused_window() == Window()
    finally:
        sway.server.send_signal(signal.SIGCONT)
    assert focused_window().pid == terminal.process.pid


@pytest.fixture
def gnome(bare, sway):
    """GNOME's way, with the real accessibility bus. Only the compositor is sway."""
    bare.notifications.up()
    sway.env["GSETTINGS_BACKEND"] = "memory"
    sway.start("/usr/libexec/at-spi-bus-launcher", "--launch-immediately")
    wait_until(lambda: is_running(sway, "org.a11y.Bus"), "the accessibility bus")
    sway.start("/usr/libexec/at-spi2-registryd")
    os.environ["XDG_CURRENT_DESKTOP"] = "GNOME"
    return sway


def is_running(sway, name):
    with open_dbus_connection(sway.env["DBUS_SESSION_BUS_ADDRESS"]) as bus:
        return bus.send_and_get_reply(message_bus.NameHasOwner(name)).body[0]


def gtk_terminal(gnome, title, *more):
    options = "--disable-server", f"--title={title}", "--command=sleep 600"
    process = gnome.start("xfce4-terminal", *options, *more)
    wait_until(lambda: focused_window().pid == process.pid, "the terminal's window")
    return process


def test_gtk_names_its_active_window_with_accessibility_switched_off(gnome):
    first = gtk_terminal(gnome, "déjà", "--window", "--title=vu", "--command=sleep 600")
    second = gtk_terminal(gnome, "other")
    for process, title in ((first, "déjà"), (second, "other"), (first, "vu")):
        wait_until(lambda title=title: title in gnome.run("swaymsg", "-t", "get_tree"), title)
        gnome.run("swaymsg", f"[title=^{title}$] focus")
        wait_for(Window(process.pid, title))
    with open_dbus_connection(gnome.env["DBUS_SESSION_BUS_ADDRESS"]) as bus:
        status = Properties(DBusAddress("/org/a11y/bus", "org.a11y.Bus", "org.a11y.Status"))
        assert bus.send_and_get_reply(status.get("IsEnabled")).body == (("b", False),)


def test_a_terminal_that_is_not_on_the_bus_is_not_mistaken_for_the_one_before(gnome):
    process = gtk_terminal(gnome, "before")
    foot = gnome.terminal()
    wait_for(Window())
    foot.close()
    wait_for(Window(process.pid, "before"))


def test_a_frozen_program_hides_no_other(gnome):
    frozen = gtk_terminal(gnome, "frozen")
    frozen.send_signal(signal.SIGSTOP)
    try:
        assert focused_window() == Window()
        wait_for(Window(gtk_terminal(gnome, "running").pid, "running"))
    finally:
        frozen.send_signal(signal.SIGCONT)


def test_no_window_is_named_when_two_programs_claim_the_focus(bare, gnome):
    first = gtk_terminal(gnome, "first")
    with Sway(bare) as other:
        second = other.up().start("xfce4-terminal", "--disable-server", "--command=sleep 600")
        wait_until(lambda: other.focused() == second.pid, "the second terminal")
        wait_for(Window())
    wait_for(Window(first.pid, "first"))


@pytest.mark.parametrize("desktop, service", [("GNOME", "org.a11y.Bus"), ("KDE", "org.kde.KWin")])
def test_a_service_that_is_not_running_is_not_started(bare, desktop, service):
    started = bare.root / "started"
    entry = f"[D-BUS Service]\nName={service}\nExec=/usr/bin/touch {started}\n"
    (bare.notifications.services / f"{service}.service").write_text(entry)
    bare.notifications.up()
    with mock.patch.dict(os.environ, bare.env, clear=True, XDG_CURRENT_DESKTOP=desktop):
        assert focused_window() == Window()
    assert not started.exists()
