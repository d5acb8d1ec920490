"""Type through the RemoteDesktop portal. The user is asked once; its token stands in after that."""

import contextlib
import time
from collections.abc import Sequence
from pathlib import Path

from jeepney import DBusErrorResponse

from yazses import paths
from yazses.config.files import read_text, write_text
from yazses.core.actions import Stroke, Target
from yazses.core.faults import Fault, YazsesError
from yazses.desktop.keyboard import Sent
from yazses.desktop.layout import Layout
from yazses.desktop.portal.session import Options, Session
from yazses.desktop.surroundings import Surroundings
from yazses.desktop.x11.keysyms import keysym

INTERFACE = "RemoteDesktop"
KEYBOARD = 1
UNTIL_REVOKED = 2
CHUNK = 16
STROKE_EVERY_S = 0.002
"""The portal answers before the desktop has the key. Unpaced, keys would lag behind our checks."""


def token_file() -> Path:
    return paths.state_dir() / "remote-desktop.token"


class PortalKeyboard:
    sees_keys = False

    def __init__(self, around: Surroundings) -> None:
        """Returns once the user has answered the desktop's dialog, if it shows one."""
        self._session = Session(INTERFACE, Fault.NO_TYPING_BACKEND)
        try:
            self._start()
        except BaseException:
            self._session.close()
            raise
        self._around = around
        self.sees_focus = around.sees_focus

    def focus(self) -> Target:
        return self._around.focus()

    def typable(self, strokes: Sequence[Stroke]) -> list[bool]:
        layouts, caps_lock = self._around.layouts(caps_lock=False), self._around.user.caps_lock()
        return [
            bool(_keysyms(stroke, layouts)) and not (caps_lock and _has_case(stroke))
            for stroke in strokes
        ]

    def send(self, strokes: Sequence[Stroke], target: Target) -> Sent:
        layouts = self._around.layouts(caps_lock=False)
        for count, stroke in enumerate(strokes[:CHUNK]):
            if not (keysyms := _keysyms(stroke, layouts)):
                return Sent(count)
            if obstacle := self._around.obstacle(target):
                return Sent(count, obstacle)
            for each in keysyms:
                self._tap([*map(keysym, stroke.modifiers), each])
            time.sleep(STROKE_EVERY_S)
        return Sent(len(strokes[:CHUNK]))

    def maintain(self) -> None:
        self._session.check()
        self._around.maintain()

    def close(self) -> None:
        self._session.close()
        self._around.close()

    def _start(self) -> None:
        options: Options = {"types": ("u", KEYBOARD)}
        if self._session.version >= 2:
            options["persist_mode"] = "u", UNTIL_REVOKED
            if token := read_text(token_file()):
                options["restore_token"] = "s", token
        self._session.create()
        try:
            self._session.ask("SelectDevices", "a{sv}", options)
        except DBusErrorResponse:  # A damaged token would be refused for ever.
            token_file().unlink(missing_ok=True)
            raise
        granted = self._session.ask("Start", "sa{sv}", "", {})
        if not granted.get("devices", 0) & KEYBOARD:
            raise YazsesError(Fault.PERMISSION_DECLINED)
        if token := granted.get("restore_token", ""):  # Each works only once.
            write_text(token_file(), token)

    def _tap(self, chord: list[int]) -> None:
        with contextlib.ExitStack() as releases:
            for each in chord:
                releases.callback(self._move, each, 0)
                self._move(each, 1)

    def _move(self, keysym: int, down: int) -> None:
        self._session.call("NotifyKeyboardKeysym", "a{sv}iu", {}, keysym, down)


def _has_case(stroke: Stroke) -> bool:
    """GNOME picks the key as if Caps Lock were off."""
    return len(stroke.key) == 1 and stroke.key != stroke.key.swapcase() and not stroke.modifiers


def _keysyms(stroke: Stroke, layouts: list[Layout]) -> list[int]:
    """GNOME silently drops a keysym that the active layout lacks, or has on its fourth level."""
    if len(stroke.key) > 1:
        return [keysym(stroke.key)]
    ways = [layout.get(stroke.key, ()) for layout in layouts]
    keysyms = {tuple(press.keysym for press in presses) for presses in ways}
    if len(keysyms) > 1 or any(len(press.held) > 1 for presses in ways for press in presses):
        return []
    return list(keysyms.pop())
