"""Ask KWin for its active window. It tells only its own scripts, so one is loaded for a moment."""

import tempfile
from contextlib import ExitStack

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, new_method_call, new_method_return

from yazses import paths
from yazses.actions import Window
from yazses.desktop.linux import bus
from yazses.desktop.linux.wayland.calls import Calls

KWIN = "org.kde.KWin"
SCRIPTING = DBusAddress("/Scripting", KWIN, "org.kde.kwin.Scripting")
SCRIPT = """
const active = workspace.activeWindow || workspace.activeClient || {pid: 0, caption: ""};
callDBus("%s", "/", "local.yazses.Focus", "Report", `${active.pid}`, active.caption);
"""
"""Plasma 5 calls a window a client."""
REPORT = MatchRule(type="method_call", interface="local.yazses.Focus", member="Report")
ATTEMPTS = 4
"""KWin numbers a script by how many are loaded. If the user has switched one off, that number may
still be another's, and ours cannot be run. Each further copy gets the next number."""


def active_window(deadline: float) -> Window:
    folder = paths.make_private(paths.runtime_dir())
    with (
        Calls(bus.address(), deadline) as calls,
        calls.filter(REPORT) as reports,
        tempfile.NamedTemporaryFile(dir=folder, suffix=".js", buffering=0) as script,
        ExitStack() as unloading,
    ):
        script.write((SCRIPT % calls.unique_name).encode())
        for attempt in range(ATTEMPTS):
            name = f"yazses{calls.unique_name}-{attempt}"  # KWin refuses a name that is in use.
            unloading.callback(calls.send, new_method_call(SCRIPTING, "unloadScript", "s", (name,)))
            [number] = calls.ask(
                new_method_call(SCRIPTING, "loadScript", "ss", (script.name, name))
            )
            _run(calls, number)
            if reports:
                calls.send(new_method_return(reports[0]))
                pid, title = reports[0].body
                return Window(int(pid), title) if int(pid) > 0 else Window()
    return Window()


def _run(calls: Calls, number: int) -> None:
    """KWin answers once the script has run, and so after its report."""
    try:
        calls.ask(new_method_call(DBusAddress(f"/Scripting/Script{number}", KWIN), "run"))
    except DBusErrorResponse:
        calls.ask(new_method_call(DBusAddress(f"/{number}", KWIN), "run"))  # Plasma 5.
