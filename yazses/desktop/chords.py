"""Turn presses and releases into `Input`. No key but a modifier or a hotkey is remembered."""

from collections.abc import Callable, Set

from yazses.config import triggers
from yazses.desktop.keyboard import Hotkeys, Input, OnInput
from yazses.faults import Fault, YazsesError

Codes = Callable[[str], Set[int]]
"""This gives a back end's numbers for a key's name. A layout may have several keys for one."""


def codes_of(name: str, codes: Codes) -> set[int]:
    return {code for side in triggers.sides(name) for code in codes(side)}


class Chord:
    """A trigger is down while each of its parts is. A single key is a chord of one part."""

    def __init__(self, trigger: str, codes: Codes, inputs: tuple[Input, Input]) -> None:
        self.parts = [codes_of(name, codes) for name in triggers.parts(trigger)]
        self.codes = set[int]().union(*self.parts)
        self.on_down, self.on_up = inputs
        self.ends_in_a_modifier = triggers.parts(trigger)[-1] in triggers.MODIFIERS

    def is_held(self, down: Set[int]) -> bool:
        return all(part & down for part in self.parts)

    def is_completed_by(self, code: int, down: Set[int]) -> bool:
        """Modifiers come in any order, but before the other key. One more makes another chord."""
        is_last = code in (self.codes if self.ends_in_a_modifier else self.parts[-1])
        return is_last and self.is_held(down) and (len(self.parts) == 1 or down <= self.codes)


class Chords:
    def __init__(self, watched: Hotkeys, codes: Codes, on_input: OnInput) -> None:
        chords = (Chord(trigger, codes, inputs) for trigger, inputs in watched.items())
        self.chords = sorted(chords, key=lambda chord: -len(chord.parts))
        self.codes = set[int]().union(*(chord.codes for chord in self.chords))
        self.modifiers = {code for name in triggers.EITHER_SIDE for code in codes_of(name, codes)}
        self._shifts, self._on_input = codes_of("shift", codes), on_input
        self._down: set[int] = set()
        self._held: list[Chord] = []

    def require_every_key(self) -> None:
        if not all(part for chord in self.chords for part in chord.parts):
            raise YazsesError(Fault.NO_HOTKEY)

    def remembers(self, code: int) -> bool:
        return code in self.codes or code in self.modifiers

    def holds(self, code: int) -> bool:
        """Whether this key is part of a trigger that is down."""
        return any(code in chord.codes for chord in self._held)

    def press(self, code: int) -> None:
        if code in self._down:  # The key is repeating.
            return
        if self.remembers(code):
            self._down.add(code)
        chord = next((it for it in self.chords if it.is_completed_by(code, self._down)), None)
        if chord:
            if chord not in self._held:
                self._held.append(chord)
                self._on_input(chord.on_down)
        # The start of a chord is no typing: the next dictation still continues the last one.
        elif self._held or code not in self.codes & self.modifiers:
            self._on_input(Input.SHIFT if code in self._shifts else Input.OTHER)

    def release(self, code: int) -> None:
        self._down.discard(code)
        for chord in [each for each in self._held if not each.is_held(self._down)]:
            self._held.remove(chord)
            self._on_input(chord.on_up)

    def release_all(self) -> None:
        for code in list(self._down):
            self.release(code)
