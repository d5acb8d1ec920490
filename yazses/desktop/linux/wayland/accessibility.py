"""Find the active window through AT-SPI, the interface that screen readers use.

GNOME tells nobody which window has the focus, but a GTK program says so of its own windows, even
with accessibility switched off. A window whose program is not on this bus is not found.
"""

from jeepney import DBusAddress, Properties, message_bus, new_method_call

from yazses.actions import Window
from yazses.desktop.linux import bus
from yazses.desktop.linux.wayland.calls import Calls

ACCESSIBLE = "org.a11y.atspi.Accessible"
LAUNCHER = DBusAddress("/org/a11y/bus", "org.a11y.Bus", "org.a11y.Bus")
REGISTRY = DBusAddress("/org/a11y/atspi/accessible/root", "org.a11y.atspi.Registry", ACCESSIBLE)
ACTIVE = 1 << 1
"""This is a bit of the first word of a state set."""
PATIENCE_S = 0.05
"""A program that is stopped or busy is passed over, so that it does not hide all the others."""


def active_window(deadline: float) -> Window:
    with Calls(bus.address(), deadline) as session:
        [address] = session.ask(new_method_call(LAUNCHER, "GetAddress"))
    with Calls(address, deadline) as calls:
        windows = _children(calls, _children(calls, [REGISTRY]))
        states = calls.ask_all([new_method_call(each, "GetState") for each in windows], PATIENCE_S)
        active = [
            w for w, state in zip(windows, states, strict=True) if state and state[0] & ACTIVE
        ]
        if len(active) != 1:  # Each program speaks for itself, so two may claim the focus.
            return Window()
        [pid] = calls.ask(message_bus.GetConnectionUnixProcessID(active[0].bus_name))
        [(_signature, title)] = calls.ask(Properties(active[0]).get("Name"))
        return Window(pid, title)


def _children(calls: Calls, parents: list[DBusAddress]) -> list[DBusAddress]:
    answers = calls.ask_all([new_method_call(each, "GetChildren") for each in parents], PATIENCE_S)
    return [DBusAddress(path, name, ACCESSIBLE) for found in answers for name, path in found or ()]
