"""Type through the RemoteDesktop portal. The user is asked once, and a token is used after."""

import contextlib
import logging
import time
from collections.abc import Sequence
from pathlib import Path

from jeepney import DBusErrorResponse

from yazses import paths
from yazses.actions import LOCK_SCREEN, Stroke, Target
from yazses.config.files import read_text, write_text
from yazses.desktop.keyboard import Paused, Sent
from yazses.desktop.linux.layout import Layout, chords
from yazses.desktop.linux.portal import plasma
from yazses.desktop.linux.portal.session import Options, Session
from yazses.desktop.linux.surroundings import Surroundings
from yazses.desktop.linux.x11.keysyms import keysym
from yazses.faults import Fault, YazsesError

log = logging.getLogger(__name__)

INTERFACE = "RemoteDesktop"
KEYBOARD = 1
UNTIL_REVOKED = 2
CHUNK = 16
STROKE_EVERY_S = 0.002
"""The portal answers before the desktop has the key. Without a pause, keys would queue up."""


def token_file() -> Path:
    return paths.state_dir() / "remote-desktop.token"


class PortalKeyboard:
    sees_keys = False

    def __init__(self, around: Surroundings) -> None:
        """Returns once the user has answered the desktop's dialog, if it shows one."""
        self._around = around
        self._session = Session(INTERFACE, Fault.NO_TYPING_BACKEND)
        try:
            self._start()
            # Given keysyms, Plasma 6.7 puts Shift on the wrong letters. GNOME finds their keys on
            # whichever layout is active, so that less has to be pasted there.
            self._by_code = plasma.is_running(self._session.portal)
        except BaseException:
            self._session.close()
            raise
        self.sees_focus = around.sees_focus

    def focus(self) -> Target:
        self._check()
        return self._around.focus()

    def typable(self, strokes: Sequence[Stroke]) -> list[bool]:
        layouts, caps_lock = self._around.layouts(caps_lock=False), self._around.user.caps_lock()
        return [
            bool(self._chords(stroke, layouts)) and not (caps_lock and _has_case(stroke))
            for stroke in strokes
        ]

    def send(self, strokes: Sequence[Stroke], target: Target) -> Sent:
        layouts = self._around.layouts(caps_lock=False)
        for count, stroke in enumerate(strokes[:CHUNK]):
            if not (taps := self._chords(stroke, layouts)):
                return Sent(count)
            if obstacle := self._around.obstacle(target):
                return Sent(count, obstacle)
            for chord in taps:
                self._tap(chord)
            time.sleep(STROKE_EVERY_S)
        return Sent(len(strokes[:CHUNK]))

    def maintain(self) -> None:
        self._check()
        self._around.maintain()

    def close(self) -> None:
        self._session.close()
        self._around.close()

    def _start(self) -> None:
        self._create()
        options: Options = {"types": ("u", KEYBOARD)}
        if self._session.version >= 2:
            options["persist_mode"] = "u", UNTIL_REVOKED
            if token := _stored_token():
                options["restore_token"] = "s", token
        selected = self._session.ask("SelectDevices", "a{sv}", options)
        # The portal ignores a token that it does not know, but refuses one of the wrong form.
        if selected.refusal and options.pop("restore_token", None):
            selected = self._session.ask("SelectDevices", "a{sv}", options)
        selected.granted()
        granted = self._session.ask("Start", "sa{sv}", "", {}).granted()
        if not granted.get("devices", 0) & KEYBOARD:
            raise YazsesError(Fault.PERMISSION_DECLINED)
        _store_token(granted.get("restore_token", ""))  # A token works only once.

    def _create(self) -> None:
        try:
            self._session.create()
        except YazsesError as error:
            if self._around.focus() == LOCK_SCREEN:  # GNOME allows no session until the unlock.
                raise Paused(Fault.SCREEN_LOCKED) from error
            raise

    def _check(self) -> None:
        """GNOME closes the session when it locks the screen, and any desktop does if the user
        asks."""
        if self._session.closed_by_desktop:
            raise Paused(Fault.TYPING_STOPPED)
        self._session.check()

    def _chords(self, stroke: Stroke, layouts: list[Layout]) -> list[list[int]]:
        if self._by_code:
            return chords(stroke, layouts)
        return [[*map(keysym, stroke.modifiers), each] for each in _keysyms(stroke, layouts)]

    def _tap(self, chord: list[int]) -> None:
        with contextlib.ExitStack() as releases:
            for each in chord:
                releases.callback(self._move, each, 0)
                self._move(each, 1)

    def _move(self, key: int, down: int) -> None:
        method = "NotifyKeyboardKeycode" if self._by_code else "NotifyKeyboardKeysym"
        try:
            self._session.call(method, "a{sv}iu", {}, key, down)
        except DBusErrorResponse:
            self._check()
            raise


def _stored_token() -> str:
    with contextlib.suppress(YazsesError):  # A damaged file only means that the user is asked.
        return read_text(token_file()).strip()
    return ""


def _store_token(token: str) -> None:
    try:
        if token:
            write_text(token_file(), token)
        else:
            token_file().unlink(missing_ok=True)
    except OSError as error:  # To fail here would bring the dialog back at once.
        log.warning("%s cannot be written: %s", token_file(), error.strerror)


def _has_case(stroke: Stroke) -> bool:
    """Whether Caps Lock would change this stroke. Its key is chosen as if Caps Lock were off."""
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
