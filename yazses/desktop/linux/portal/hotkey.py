"""The hotkey through the GlobalShortcuts portal, which shows us that key and no other."""

from typing import Any

from yazses.config import triggers
from yazses.config.schema import Hotkey
from yazses.desktop.keyboard import Input, OnInput
from yazses.desktop.linux.portal import plasma
from yazses.desktop.linux.portal.session import Options, Session
from yazses.desktop.linux.x11.keysyms import keysym_name
from yazses.faults import Fault, YazsesError

INTERFACE = "GlobalShortcuts"
SHORTCUTS = {  # Each has a description, keys to propose instead of a modifier, and its inputs.
    "dictate": ("Hold to dictate", ("f9", "f10"), (Input.HOTKEY_DOWN, Input.HOTKEY_UP)),
    "command": (
        "Hold to give a command", ("f10", "f9"), (Input.COMMAND_KEY_DOWN, Input.COMMAND_KEY_UP)
    ),
}  # fmt: skip
UNBINDABLE = (*triggers.MODIFIERS, *triggers.BUTTONS, "caps_lock")
"""A desktop's shortcut cannot end in one of these."""

Shortcuts = list[tuple[str, Options]]


class PortalWatcher:
    sees_keys = False
    hotkey = ""

    def __init__(self, settings: Hotkey, on_input: OnInput) -> None:
        """Returns once the user has answered the desktop's dialog, if it shows one."""
        self._on_input = on_input
        self._wanted = dict(_proposals(settings))
        self._down: set[str] = set()
        self._session = Session(INTERFACE, Fault.NO_HOTKEY_BACKEND, self._on_signal)
        try:
            self._learn_key(self._activate(list(self._wanted.items())))
        except BaseException:
            self._session.close()
            raise

    def key_held(self) -> bool:
        return bool(self._down)

    def caps_lock(self) -> bool:
        return False

    def maintain(self) -> None:
        self._session.check()

    def close(self) -> None:
        self._session.close()

    def _activate(self, wanted: Shortcuts) -> Shortcuts:
        # Plasma 5 takes shortcuts only here, and only from a portal as old as 1.16.
        self._session.create(shortcuts=("a(sa{sv})", wanted))
        known = self._list()
        # Up to 6.3, Plasma activates by itself the shortcuts that it knows, and opens System
        # Settings for each request to bind. From version 2 of the interface on, that request is
        # silent, and Plasma 6.7.4 activates nothing without it.
        version = max(self._session.version, plasma.shortcuts_version(self._session.portal))
        if version < 2 and dict(known).keys() == self._wanted.keys():
            return known
        if plasma.is_plasma_5():
            raise YazsesError(Fault.NO_HOTKEY_BACKEND, "Plasma 5's portal cannot bind a key.")
        return self._bind(wanted)

    def _bind(self, wanted: Shortcuts) -> Shortcuts:
        """Trust the list of shortcuts over the response code, which several desktops get wrong.

        GNOME 48 reports a failure along with the shortcuts that it has bound, and Plasma 6.4 a
        success without them. Plasma 6.6 keeps a declined shortcut, with no key, and never asks
        again: the session must then stay open, to learn of a key given in the settings.
        """
        response = self._session.ask("BindShortcuts", "a(sa{sv})sa{sv}", wanted, "", {})
        bound: Shortcuts = response.results.get("shortcuts") or self._list()
        if not bound and "shortcuts" not in response.results:
            response.granted()
        return bound

    def _list(self) -> Shortcuts:
        return list(self._session.ask("ListShortcuts", "a{sv}", {}).results.get("shortcuts", []))

    def _learn_key(self, shortcuts: Shortcuts) -> None:
        _, trigger = dict(shortcuts).get("dictate", {}).get("trigger_description", ("s", ""))
        self.hotkey = str(trigger).removeprefix("Press ")

    def _on_signal(self, member: str, arguments: tuple[Any, ...]) -> None:
        if member == "ShortcutsChanged":
            self._learn_key(arguments[0])
        elif member in ("Activated", "Deactivated") and arguments[0] in self._wanted:
            self._on_move(arguments[0], down=member == "Activated")

    def _on_move(self, name: str, *, down: bool) -> None:
        if name == "dictate":  # Hyprland never tells which key the user has bound.
            self.hotkey = self.hotkey or "the desktop's shortcut"
        on_down, on_up = SHORTCUTS[name][2]
        if down and name not in self._down:  # Auto-repeat sends the signal again.
            self._down.add(name)
            self._on_input(on_down)
        elif not down and name in self._down:
            self._down.remove(name)
            self._on_input(on_up)


def _proposals(settings: Hotkey) -> Shortcuts:
    keys: dict[str, str] = {"dictate": settings.key, "command": settings.command_key}
    for name, key in keys.items():
        last = triggers.parts(key)[-1]
        if last in UNBINDABLE or triggers.code_in(last):
            keys[name] = next(each for each in SHORTCUTS[name][1] if each not in keys.values())
    return [
        (
            name,
            {"description": ("s", SHORTCUTS[name][0]), "preferred_trigger": ("s", _spelled(key))},
        )
        for name, key in keys.items()
        if key != "none"
    ]


def _spelled(trigger: str) -> str:
    """Write a trigger as the XDG shortcuts specification does, which knows no left or right."""
    *modifiers, key = triggers.parts(trigger)
    names = (each.rpartition("_")[2].replace("super", "logo").upper() for each in modifiers)
    return "+".join([*names, keysym_name(key)])
