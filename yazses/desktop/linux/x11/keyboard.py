"""Type through XTEST, in chunks that the user's own keys cannot corrupt.

Checking for held modifiers is not enough: the user may press Ctrl just after the check, and `m`
would arrive as Enter. So for the length of a chunk we hold a freezing grab on every modifier key.
Such a press then diverts itself and all later keys to us, inside the X server, and we count how
many of ours to send again.
"""

import contextlib
import time
from collections.abc import Iterator, Sequence
from typing import Any

from Xlib import X, error
from Xlib.display import Display

from yazses.actions import GRABBER, LOCK_SCREEN, Stroke, Target, Window
from yazses.desktop.keyboard import Hotkeys, Obstacle, OnInput, Sent
from yazses.desktop.linux.screensaver import ScreenSaver
from yazses.desktop.linux.x11.hotkey import Listener
from yazses.desktop.linux.x11.keymap import Keymap
from yazses.desktop.linux.x11.keysyms import keysym
from yazses.desktop.linux.x11.ledger import Burst, Ledger
from yazses.desktop.linux.x11.lockers import Lockers
from yazses.desktop.linux.x11.triggers import Triggers
from yazses.desktop.linux.x11.windows import application, owner, wait_until_read
from yazses.desktop.linux.x11.xkb import Xkb
from yazses.desktop.linux.x11.xtest import Xtest
from yazses.faults import Fault, YazsesError

CHUNK = 64
"""RECORD drops events once about 280 wait for the listener, and a capital letter takes four."""
KEYMAP_FRESH_S = 0.05
HARMLESS_LOCKS = X.Mod2Mask
"""Only Num Lock changes no letter."""


class X11Keyboard:
    sees_focus = sees_keys = True

    def __init__(self, watched: Hotkeys, on_input: OnInput) -> None:
        try:
            self._display = display = Display()
        except (error.DisplayError, error.ConnectionClosedError, OSError) as cause:
            raise YazsesError(Fault.NO_DISPLAY, f"{cause}.") from cause
        display.set_error_handler(lambda *_: None)  # A grab may lose to another program's.
        self._root = display.screen().root
        self._xkb, self._xtest, self._ledger = Xkb(display), Xtest(display), Ledger(display)
        self._lockers, self._screensaver = Lockers(display), ScreenSaver()
        self._keymap, self._keymap_read_at = Keymap(display, self._ledger), 0.0
        self._undo_abandoned_changes()

        self._triggers = Triggers(display, self._keymap, self._xkb, watched, on_input)
        self._xkb.watch_for_remapping()
        self._was_remapped = False
        try:
            chords = self._triggers.find()
        except YazsesError:
            display.close()
            raise
        assert chords
        self._listener = Listener(chords, self._triggers.undo_caps_lock)
        self._listener.start()
        display.sync()

    def focus(self) -> Target:
        window = self._focused()
        target = self._target(window)
        if target == GRABBER and self._screensaver.is_active():  # GNOME's lock has no window.
            return LOCK_SCREEN
        return target if target == LOCK_SCREEN else Target(target.window, application(window))

    def behind(self, target: Target) -> Window:
        return owner(self._display, target.window) if isinstance(target.window, int) else Window()

    def send(self, strokes: Sequence[Stroke], target: Target) -> Sent:
        if self._xkb.state()[0]:  # This cheap check spares the rest during a hold.
            return Sent(0, Obstacle.KEY_HELD)
        self._listener.catch_up()
        with self._server_to_ourselves():
            window = self._focused()
            if self._target(window).window != target.window:
                return Sent(0, Obstacle.FOCUS_MOVED)
            self._refresh_keymap()
            count = self._keymap.provide(keysym(stroke.key) for stroke in strokes[:CHUNK])
            chord_of = {stroke: self._chord(stroke) for stroke in set(strokes[:count])}
            chords = [chord_of[stroke] for stroke in strokes[:count]]
            sent = self._send_guarded(chords, window)
        if count < min(len(strokes), CHUNK):
            wait_until_read(self._display, window)
            self._keymap.all_read()
        return sent

    def maintain(self) -> None:
        self._keymap.restore()
        self._presses()  # Discard the presses of a grabbed hotkey, which would pile up.
        if self._was_remapped:
            self._was_remapped = False
            self._keymap.refresh()
            if chords := self._triggers.find():
                self._listener.follow(chords)
                self._display.sync()
        if not self._listener.is_alive():
            raise YazsesError(Fault.NO_DISPLAY, "The key listener stopped.")

    def close(self) -> None:
        self._screensaver.close()
        with contextlib.suppress(error.ConnectionClosedError, OSError):
            wait_until_read(self._display, self._focused())
            self._keymap.all_read()
            self._keymap.restore()
            self._display.close()
        self._listener.stop()
        self._triggers.close()

    def _undo_abandoned_changes(self) -> None:
        """Put back what a killed daemon left changed, unless the user has changed it since."""
        with self._server_to_ourselves():
            if not (changes := self._ledger.abandoned()):
                return
            if burst := changes.burst:
                for code in burst.keycodes:  # XTEST releases only what it has pressed itself.
                    self._xtest.fake(X.KeyRelease, code)
                if self._xkb.state()[1:] == (burst.locked_modifiers & HARMLESS_LOCKS, 0):
                    self._xkb.lock(burst.locked_modifiers, burst.layout)
            self._keymap.take_back(changes.loans)

    def _target(self, focused: Any) -> Target:
        """Return the target that would get our keys, which a grab takes from the focused window."""
        if not self._lockers.input_is_grabbed():
            return Target(focused.id)
        return LOCK_SCREEN if self._lockers.screen_is_covered() else GRABBER

    @contextlib.contextmanager
    def _server_to_ourselves(self) -> Iterator[None]:
        """Grab the server, so that no other program can move the focus meanwhile."""
        self._display.grab_server()
        try:
            yield
        finally:
            self._display.ungrab_server()
            self._display.flush()

    def _send_guarded(self, chords: list[list[int]], window: Any) -> Sent:
        ours = {code for chord in chords for code in chord}
        with self._diverting(self._modifier_keys() - ours, window) as diverted:
            held, locked, layout = self._xkb.state()
            if held or self._any_down(self._triggers.keycodes | ours):
                return Sent(0, Obstacle.KEY_HELD)
            self._ledger.note_burst(Burst(frozenset(ours), locked, layout))
            self._xkb.lock(locked & HARMLESS_LOCKS, 0)
            for chord in chords:
                self._press(chord)
            self._xkb.lock(locked, layout)
            self._ledger.note_burst(None)
        lost = sum(code in {chord[-1] for chord in chords} for code in diverted)
        return Sent(max(0, len(chords) - lost), Obstacle.KEY_HELD if lost else None)

    @contextlib.contextmanager
    def _diverting(self, triggers: set[int], window: Any) -> Iterator[list[int]]:
        """The list ends up with the keycodes that came to us instead of the window."""
        self._presses()
        for code in triggers:
            window.grab_key(code, X.AnyModifier, False, X.GrabModeAsync, X.GrabModeSync)
        diverted: list[int] = []
        try:
            yield diverted
        finally:
            for code in triggers:
                window.ungrab_key(code, X.AnyModifier)
            diverted += self._presses()
            if triggers.intersection(diverted):
                # An explicit grab outlasts the trigger's release, so every frozen key comes to us.
                self._root.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
                self._display.ungrab_keyboard(X.CurrentTime)
                diverted += self._presses()

    def _presses(self) -> list[int]:
        self._display.sync()
        events = [self._display.next_event() for _ in range(self._display.pending_events())]
        self._was_remapped |= any(map(self._xkb.is_remapping, events))
        return [event.detail for event in events if event.type == X.KeyPress]

    def _press(self, chord: list[int]) -> None:
        for kind, codes in ((X.KeyPress, chord), (X.KeyRelease, chord[::-1])):
            for code in codes:
                self._listener.expect(kind, code)
                self._xtest.fake(kind, code)

    def _chord(self, stroke: Stroke) -> list[int]:
        code, shifted = self._keymap.place(keysym(stroke.key))
        names = dict.fromkeys((*stroke.modifiers, "shift") if shifted else stroke.modifiers)
        return [*(self._keymap.place(keysym(name))[0] for name in names), code]

    def _refresh_keymap(self) -> None:
        if time.monotonic() - self._keymap_read_at > KEYMAP_FRESH_S:
            # XTEST's keyboard may have a layout of its own, which shows only after its first event.
            for code in self._keymap.unused()[:1]:
                self._xtest.fake(X.KeyRelease, code)
            self._keymap.refresh()
            self._keymap_read_at = time.monotonic()

    def _focused(self) -> Any:
        window = self._display.get_input_focus().focus
        if not isinstance(window, int):
            return window
        # With no window manager, keys go to the window under the pointer.
        return (window == X.PointerRoot and self._root.query_pointer().child) or self._root

    def _modifier_keys(self) -> set[int]:
        return {code for codes in self._display.get_modifier_mapping() for code in codes if code}

    def _any_down(self, codes: set[int]) -> bool:
        bits = self._display.query_keymap()
        return any(bits[code // 8] >> code % 8 & 1 for code in codes)
