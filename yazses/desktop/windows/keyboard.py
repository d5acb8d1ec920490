"""Type and paste into the window that is in front."""

import contextlib
from collections.abc import Sequence

import win32api
import win32gui
import win32process

from yazses.actions import LOCK_SCREEN, Stroke, Target, Window
from yazses.desktop.keyboard import Obstacle, Sent
from yazses.desktop.windows import focus, keys, security
from yazses.desktop.windows.clipboard import Loan
from yazses.faults import Fault, YazsesError

MOST_AT_ONCE = 16
PASTE = Stroke("insert", ("shift",))
"""Unlike Ctrl+V, this pastes in every terminal too."""
NEEDED_FOR_A_CHARACTER = {0x100: "shift", 0x200: "control", 0x400: "alt"}


class Keyboard:
    sees_focus = True
    sees_keys = False

    def focus(self) -> Target:
        return focus.focus()

    def behind(self, target: Target) -> Window:
        return focus.behind(target.window) if isinstance(target.window, int) else Window()

    def send(self, strokes: Sequence[Stroke], target: Target) -> Sent:
        if obstacle := _obstacle(target):
            return Sent(0, obstacle)
        burst = strokes[:MOST_AT_ONCE]
        keys.send([event for stroke in burst for event in _events(stroke)])
        return Sent(len(burst))

    def can_paste(self) -> bool:
        return True

    def paste(self, text: str, target: Target) -> Sent:
        if obstacle := _obstacle(target):
            return Sent(0, obstacle)
        with contextlib.closing(Loan(text)) as loan:
            if not (sent := self.send([PASTE], target)).count:
                return sent
            pid = focus.pid_of(target.window) if isinstance(target.window, int) else 0
            if not loan.is_fetched_by(pid):
                raise YazsesError(Fault.NOT_PASTED)
        return Sent(len(text))

    def maintain(self) -> None:
        pass

    def close(self) -> None:
        pass


def _obstacle(target: Target) -> Obstacle | None:
    if target.window == LOCK_SCREEN.window or focus.focus().window != target.window:
        return Obstacle.FOCUS_MOVED
    # SendInput reports success for keys that are dropped.
    if isinstance(target.window, int) and security.outranks_us(focus.pid_of(target.window)):
        raise YazsesError(Fault.ELEVATED_WINDOW)
    return Obstacle.KEY_HELD if any(map(keys.is_down, keys.MODIFIERS)) else None


def _events(stroke: Stroke) -> list[keys.Event]:
    if len(stroke.key) == 1 and not stroke.modifiers:
        return keys.character(stroke.key)
    modifiers = list(stroke.modifiers)
    if not (code := keys.CODES.get(stroke.key)):
        code, needed = _on_the_layout(stroke.key)
        modifiers += [each for each in needed if each not in modifiers]
    return keys.chord([*(keys.CODES[each] for each in modifiers), code])


def _on_the_layout(character: str) -> tuple[int, list[str]]:
    """Each window has a layout of its own."""
    thread, _ = win32process.GetWindowThreadProcessId(win32gui.GetForegroundWindow())
    found = win32api.VkKeyScanEx(character, win32api.GetKeyboardLayout(thread))
    if found == -1:
        raise YazsesError(Fault.NOT_ON_LAYOUT)
    return found & 0xFF, [name for bit, name in NEEDED_FOR_A_CHARACTER.items() if found & bit]
