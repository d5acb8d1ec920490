"""A desktop in the guest: sway reads the kernel's input devices, among them the "user's"."""

import contextlib
from pathlib import Path

from evdev import UInput, ecodes

from tests.rig import dictating
from tests.rig.desktop import Desktop
from tests.rig.processes import wait_until
from tests.rig.wayland import Sway

SAID = "Then write down what changed."
SITE = Path(__file__).with_name("site")
REAL_INPUT = {"WLR_BACKENDS": "headless,libinput", "LIBSEAT_BACKEND": "seatd"}


class UserKeyboard(UInput):
    def __init__(self, desktop):
        super().__init__({ecodes.EV_KEY: range(1, 128), ecodes.EV_LED: [ecodes.LED_CAPSL]}, "test")
        self.wait_until_opened_by(desktop.sway.server.pid)

    def wait_until_opened_by(self, pid):
        def is_open():
            with contextlib.suppress(FileNotFoundError):
                files = [str(fd.readlink()) for fd in Path(f"/proc/{pid}/fd").iterdir()]
                return self.device.path in files

        wait_until(is_open, "the keyboard to be noticed")

    def move(self, key, down):
        self.write(ecodes.EV_KEY, ecodes.ecodes[f"KEY_{key}"], down)
        self.syn()

    def tap(self, key):
        self.move(key, 1)
        self.move(key, 0)


@contextlib.contextmanager
def german_desktop():
    with Desktop() as desktop, Sway(desktop) as sway:
        desktop.env.update(PYTHONPATH=str(SITE), GUEST_HEARS=SAID)
        desktop.env["YAZSES_INJECTION_BACKEND"] = "uinput"
        desktop.sound.up()
        desktop.sway = sway.up("input * xkb_layout de", **REAL_INPUT)
        desktop.keys = UserKeyboard(desktop)
        try:
            yield desktop
        finally:
            desktop.keys.close()


def dictates(desktop, keys, let_go=None):
    """Whether speech during a hold of Right Ctrl reaches a new terminal."""
    terminal = desktop.sway.terminal()
    let_go = let_go or (lambda: keys.move("RIGHTCTRL", 0))
    dictating.speak(desktop, lambda: keys.move("RIGHTCTRL", 1), let_go, SAID)
    return terminal.settled().startswith(SAID)
