"""Make a keyboard of a way to press keys, by adding the clipboard.

It also pastes what those keys cannot type. That is decided before sending, so nothing goes twice.
"""

import contextlib
import os
from collections.abc import Callable, Sequence
from itertools import takewhile

from Xlib.error import ConnectionClosedError

from yazses.actions import Stroke, Target, Window
from yazses.desktop.keyboard import Keys, Obstacle, Sent
from yazses.desktop.linux.clipboard import Clipboard, Lender
from yazses.desktop.linux.wayland.clipboard import MANAGERS, WaylandClipboard
from yazses.desktop.linux.wayland.connection import Connection
from yazses.desktop.linux.x11.clipboard import X11Clipboard
from yazses.desktop.watcher import UserKeys
from yazses.faults import Fault, YazsesError

PASTE = Stroke("insert", ("shift",))
PASTE_PATIENCE_S = 3.0
OPEN, CLOSE = "\x1b[200~", "\x1b[201~"
"""These bracket a paste. A real paste inside would close it early, and a line break submit."""

Typable = Callable[[Sequence[Stroke]], list[bool]]


class Pasting:
    """Types what `typable` allows and pastes the rest; with `always`, pastes all text."""

    sees_keys = False

    def __init__(
        self,
        keys: Keys,
        typable: Typable | None,
        user: UserKeys,
        *,
        always: bool,
        behind: Callable[[Target], Window] = lambda _: Window(),
    ) -> None:
        """With no `typable`, the keys can type anything."""
        self._keys, self._typable, self._user, self._always = keys, typable, user, always
        self._behind = behind
        self._lender: Lender | None = None
        self._bracketed = ""
        self._was_hindered = False
        self.sees_focus = keys.sees_focus

    def focus(self) -> Target:
        return self._keys.focus()

    def behind(self, target: Target) -> Window:
        return self._behind(target)

    def can_paste(self) -> bool:
        with contextlib.suppress(YazsesError):
            self._lender = self._lender or Lender(_open_clipboard())
        return self._lender is not None

    def send(self, strokes: Sequence[Stroke], target: Target) -> Sent:
        if not (self._typable or self._always):
            return self._keys.send(strokes, target)
        begun, self._bracketed = self._bracketed, ""
        typable = self._typable(strokes) if self._typable else [True] * len(strokes)
        if length := _bracket_length(begun, strokes):
            if not all(typable[:length]):
                return self._paste_bracket(_spelled(strokes[:length]), target)
            sent = self._keys.send(strokes[:length], target)
            so_far = begun + _spelled(strokes[: sent.count])
            if not so_far.endswith(CLOSE) and sent.obstacle is not Obstacle.FOCUS_MOVED:
                self._bracketed = so_far
            return sent
        text = "".join(stroke.key for stroke in takewhile(_is_text, strokes))
        if text and (self._always or not typable[0]):
            return self.paste(text, target)
        if not typable[0]:
            raise YazsesError(Fault.NOT_ON_LAYOUT)
        count = [*typable[: len(text) or 1], False].index(False)
        return self._keys.send(strokes[:count], target)

    def paste(self, text: str, target: Target) -> Sent:
        if self._user.held():
            return Sent(0, Obstacle.KEY_HELD)
        # Do not borrow the clipboard fifty times a second for as long as a key is held.
        if self._was_hindered and (sent := self._keys.send([], target)).obstacle:
            return sent
        self._lender = self._lender or Lender(_open_clipboard())
        try:
            loan = self._lender.lend(text)
        except (ConnectionError, ConnectionClosedError):  # GNOME may stop an idle Xwayland.
            self._lender = None
            return Sent(0)
        sent = Sent(0)
        try:
            sent = self._keys.send([PASTE], target)
        finally:
            self._was_hindered = not sent.count
            if not sent.count:
                loan.give_back()
        if not sent.count:
            return sent
        if not loan.give_back_once_fetched(PASTE_PATIENCE_S):
            raise YazsesError(Fault.NOT_PASTED)
        return Sent(len(text))

    def maintain(self) -> None:
        self._keys.maintain()

    def close(self) -> None:
        if self._lender:
            self._lender.close()
        self._keys.close()

    def _paste_bracket(self, spelled: str, target: Target) -> Sent:
        """A terminal puts brackets of its own around a real paste."""
        text = spelled.removeprefix(OPEN).removesuffix(CLOSE)
        if spelled != OPEN + text + CLOSE or "\0" in text or "\x1b" in text:
            raise YazsesError(Fault.NOT_ON_LAYOUT)
        sent = self.paste(text, target)
        return Sent(len(spelled)) if sent.count else sent


def _is_text(stroke: Stroke) -> bool:
    return len(stroke.key) == 1 and not stroke.modifiers


def _spelled(strokes: Sequence[Stroke]) -> str:
    escape = Stroke("escape")
    return "".join(s.key if _is_text(s) else "\x1b" if s == escape else "\0" for s in strokes)


def _bracket_length(begun: str, strokes: Sequence[Stroke]) -> int:
    """How many of the first strokes belong to a bracketed paste, of which `begun` has been sent."""
    whole = begun + _spelled(strokes)
    if not OPEN.startswith(whole[: len(OPEN)]):
        return _bracket_length("", strokes) if begun else 0
    inside, close, _ = whole.partition(CLOSE)
    return len(inside + close) - len(begun)


def _open_clipboard() -> Clipboard:
    if os.environ.get("WAYLAND_DISPLAY"):
        wayland = Connection()
        if interface := next(filter(wayland.offers, MANAGERS), None):
            return WaylandClipboard(wayland, interface)
        wayland.close()
    return X11Clipboard()
