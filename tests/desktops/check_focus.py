"""Which process owns the focused window, on the real GNOME Shell and KWin.

Run: tests/desktops/build && tests/run tests/desktops/check_focus.py
"""

import contextlib
import os
import re
import signal
from functools import partial
from unittest import mock

import psutil
import pytest

from tests.desktops.gnome import Gnome
from tests.desktops.plasma import Plasma
from tests.rig.desktop import Desktop
from tests.rig.processes import wait_until
from yazses.actions import Window
from yazses.desktop.linux.wayland.focus import focused_window

GTK_TERMINALS = {
    "gnome-terminal-server": ("gnome-terminal", "--wait", "--"),
    "kgx": ("kgx", "--"),
}


@contextlib.contextmanager
def running(kind, suite):
    with Desktop() as desktop:
        desktop.sound.up()
        desktop.notifications.up()
        with kind(desktop, suite) as system:
            if kind is Gnome:
                system.env["GSETTINGS_BACKEND"] = "keyfile"
                system.serve("org.a11y.Bus", "/usr/libexec/at-spi-bus-launcher")
                system.start(*system.inside("/usr/libexec/at-spi2-registryd"))
            system.up().env.pop("GTK_A11Y", None)
            with mock.patch.dict(os.environ, system.env, clear=True):
                yield system


@pytest.fixture(scope="module", params=["trixie", "forky"])
def gnome(request):
    with running(Gnome, request.param) as system:
        system.serve_on_demand("org.gnome.Terminal", "/usr/libexec/gnome-terminal-server")
        yield system


@pytest.fixture(scope="module", params=["bookworm", "trixie", "forky"])
def plasma(request):
    with running(Plasma, request.param) as system:
        yield system


def open_window(system, title, *terminal):
    """Return the title as the desktop shows it, to which a terminal may add."""
    program = "sh", "-c", f"printf '\\033]2;{title}\\007'; sleep 600"
    suite = system.suite.replace("bookworm", "trixie")
    system.start(*system.inside(*terminal, *program, suite=suite))

    def shown():
        return next((each for each in system.windows() if title in (each or "")), None)

    return wait_until(shown, system.windows, seconds=90)


def wait_for(name, title):
    def is_focused():
        window = focused_window()
        return window.pid and window.title == title and psutil.Process(window.pid).name() == name

    wait_until(is_focused, focused_window)


@pytest.mark.parametrize("name", GTK_TERMINALS)
def test_gnome_names_a_gtk_terminal_only_while_it_has_the_keyboard(gnome, name):
    foot = open_window(gnome, f"beside {name[:3]}", "foot")
    title = open_window(gnome, f"déjà {name}", *GTK_TERMINALS[name])
    gnome.activate(title)
    wait_for(name, title)
    gnome.activate(foot)
    wait_until(lambda: focused_window() == Window(), focused_window)
    gnome.activate(title)
    wait_for(name, title)
    gnome.shell("Main.overview.show()")
    wait_until(lambda: focused_window().title != title, focused_window)
    gnome.shell("Main.overview.hide()")
    wait_for(name, title)


def test_kwin_names_each_terminal_as_it_gets_the_focus(plasma):
    assert focused_window() == Window()
    pids = set()
    for title in [open_window(plasma, title, "foot") for title in ("déjà", "vu")]:
        plasma.activate(title)
        wait_for("foot", title)
        pids.add(focused_window().pid)
    assert len(pids) == 2


def test_no_script_stays_in_kwin_even_if_it_was_frozen(plasma):
    title = open_window(plasma, "frozen", "foot")
    wait_for("foot", title)
    bus = "org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus"
    [kwin] = plasma.call(*bus, "GetConnectionUnixProcessID", "s", ("org.kde.KWin",))
    os.kill(kwin, signal.SIGSTOP)
    try:
        assert focused_window() == Window()
    finally:
        os.kill(kwin, signal.SIGCONT)
    wait_for("foot", title)

    def scripts():
        introspect = "org.freedesktop.DBus.Introspectable", "Introspect"
        [new], [old] = (plasma.call("org.kde.KWin", at, *introspect) for at in ("/Scripting", "/"))
        return re.findall(r'<node name="(?:Script)?\d+"', new + old)

    wait_until(lambda: not scripts(), scripts)


def test_kwin_answers_after_the_user_has_switched_a_script_off(plasma):
    title = open_window(plasma, "scripted", "foot")
    wait_for("foot", title)
    scripting = partial(plasma.call, "org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting")
    (script := plasma._root / "users.js").write_text("true;")
    for name in ("off", "on"):
        scripting("loadScript", "ss", (str(script), name))
    scripting("unloadScript", "s", ("off",))
    wait_until(lambda: scripting("isScriptLoaded", "s", ("off",)) == (False,), "the unloading")
    wait_for("foot", title)
    assert scripting("unloadScript", "s", ("on",)) == (True,)
