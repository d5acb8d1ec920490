"""Types its argument on X11, and is killed with a key down, in the middle of a burst."""

import os
import signal
import sys

from Xlib import X

from yazses.actions import Stroke
from yazses.desktop.linux.x11.keyboard import X11Keyboard
from yazses.desktop.linux.x11.xtest import Xtest

if __name__ == "__main__":
    keyboard, fake = X11Keyboard({}, lambda _: None), Xtest.fake

    def fake_and_die(xtest, kind, keycode):
        fake(xtest, kind, keycode)
        if kind == X.KeyPress:
            keyboard.focus()  # The server has acted on all that came before.
            os.kill(os.getpid(), signal.SIGKILL)

    Xtest.fake = fake_and_die
    keyboard.send([Stroke(character) for character in sys.argv[1]], keyboard.focus())
