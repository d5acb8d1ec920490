"""Ask KWin for its active window. It tells only its own scripts, so one is loaded for a moment."""

import tempfile

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, new_method_call, new_method_return

from yazses import paths
from yazses.actions import Window
from yazses.desktop.linux import bus
from yazses.desktop.linux.wayland.calls import Calls

KWIN = "org.kde.KWin"
SCRIPTING = DBusAddress("/Scripting", KWIN, "org.kde.kwin.Scripting")
SCRIPT = """
const active = workspace.activeWindow || workspace.activeClient; // Plasma 6, and Plasma 5.
if (active) callDBus("%s", "/", "local.yazses.Focus", "Report", `${active.pid}`, active.caption);
"""
REPORT = MatchRule(type="method_call", interface="local.yazses.Focus", member="Report")


def active_window(deadline: float) -> Window:
    folder = paths.make_private(paths.runtime_dir())
    with (
        Calls(bus.address(), deadline) as calls,
        calls.filter(REPORT) as reports,
        tempfile.NamedTemporaryFile(dir=folder, suffix=".js", buffering=0) as script,
    ):
        script.write((SCRIPT % calls.unique_name).encode())
        name = f"yazses{calls.unique_name}"  # KWin refuses a name that is still loaded.
        try:
            [number] = calls.ask(
                new_method_call(SCRIPTING, "loadScript", "ss", (script.name, name))
            )
            _run(calls, number)
        finally:
            calls.send(new_method_call(SCRIPTING, "unloadScript", "s", (name,)))
        if not reports:
            return Window()
        calls.send(new_method_return(reports[0]))
        pid, title = reports[0].body
        return Window(int(pid), title) if int(pid) > 0 else Window()


def _run(calls: Calls, number: int) -> None:
    """KWin answers once the script has run, and so after its report."""
    try:
        calls.ask(new_method_call(DBusAddress(f"/Scripting/Script{number}", KWIN), "run"))
    except DBusErrorResponse:
        calls.ask(new_method_call(DBusAddress(f"/{number}", KWIN), "run"))  # Plasma 5.
