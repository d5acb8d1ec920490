"""The hotkey through the GlobalShortcuts portal, which shows us that key and no other."""

from typing import Any

from yazses.config.schema import Hotkey
from yazses.core.faults import Fault, YazsesError
from yazses.desktop.keyboard import Input, OnInput
from yazses.desktop.portal.session import Session

INTERFACE = "GlobalShortcuts"
SHORTCUTS = {  # By id: what it does, the key if ours is a modifier, and what to report
    "dictate": ("Hold to dictate", "f9", (Input.HOTKEY_DOWN, Input.HOTKEY_UP)),
    "command": ("Hold to give a command", "f10", (Input.COMMAND_KEY_DOWN, Input.COMMAND_KEY_UP)),
}


class PortalWatcher:
    sees_keys = False

    def __init__(self, settings: Hotkey, on_input: OnInput) -> None:
        """Returns once the user has answered the desktop's dialog, if it shows one."""
        self._on_input = on_input
        self._down: set[str] = set()
        self._session = Session(INTERFACE, Fault.NO_HOTKEY_BACKEND, self._on_signal)
        try:
            self.hotkey = self._bind({"dictate": settings.key, "command": settings.command_key})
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

    def _bind(self, keys: dict[str, str]) -> str:
        wanted = [(name, _shortcut(name, key)) for name, key in keys.items() if key != "none"]
        self._session.create()
        results = self._session.ask("BindShortcuts", "a(sa{sv})sa{sv}", wanted, "", {})
        if (bound := dict(results.get("shortcuts", [])).get("dictate")) is None:
            raise YazsesError(Fault.PERMISSION_DECLINED)
        _, trigger = bound.get("trigger_description", ("s", ""))
        return str(trigger).removeprefix("Press ") or "the desktop's shortcut"

    def _on_signal(self, member: str, arguments: tuple[Any, ...]) -> None:
        if member not in ("Activated", "Deactivated") or (name := arguments[0]) not in SHORTCUTS:
            return
        on_down, on_up = SHORTCUTS[name][2]
        if member == "Activated" and name not in self._down:  # It comes again at auto-repeat.
            self._down.add(name)
            self._on_input(on_down)
        elif member == "Deactivated" and name in self._down:
            self._down.remove(name)
            self._on_input(on_up)


def _shortcut(name: str, key: str) -> dict[str, tuple[str, str]]:
    """A shortcut cannot be a modifier alone."""
    description, substitute, _ = SHORTCUTS[name]
    trigger = substitute if key.startswith(("left_", "right_")) else key
    return {"description": ("s", description), "preferred_trigger": ("s", trigger.title())}
