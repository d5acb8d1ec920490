"""Learn the hotkey from a press of it."""

import contextlib
import sys

from yazses import system
from yazses.cli import setting
from yazses.cli.verbs import say, settings
from yazses.config import triggers
from yazses.desktop.learning import first_trigger
from yazses.faults import Fault, YazsesError

PATIENCE_S = 30


def learn(name: str) -> None:
    if not system.backends.has_display():
        system.backends.find_session()
    backends = system.backends.hotkey_backends(settings())
    with (
        system.terminal.unheard(sys.stdin),
        contextlib.closing(system.learning.moves(backends, PATIENCE_S)) as moves,
    ):
        next(moves)
        say("Press the key, chord, mouse button or pedal that you want, and let go.")
        pressed = first_trigger(moves)
    if not (trigger := triggers.canonical(pressed)):
        raise YazsesError(Fault.NEEDED_FOR_TYPING, f"You pressed {pressed}.")
    setting.change(name, trigger)
