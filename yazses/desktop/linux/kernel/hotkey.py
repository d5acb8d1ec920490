"""Watch the hotkey through evdev, which works under any compositor and on a console."""

import contextlib
import os
import selectors
import threading
from collections.abc import Callable

from evdev import InputDevice, ecodes

from yazses.config import triggers
from yazses.config.schema import Hotkey
from yazses.desktop.keyboard import Input, OnInput, hotkeys
from yazses.desktop.linux.kernel.devices import Device, Devices
from yazses.desktop.linux.kernel.keycodes import KEYBOARD_KEYS, keycode
from yazses.desktop.linux.kernel.presses import BUTTONS, Presses
from yazses.faults import Fault, YazsesError


class EvdevWatcher:
    sees_keys = True

    def __init__(self, settings: Hotkey, on_input: OnInput) -> None:
        self.hotkey: str = settings.key
        self._on_input = on_input
        self._presses = Presses(hotkeys(settings), on_input)
        self._devices = Devices(
            {*self._presses.chords.codes, *BUTTONS, ecodes.KEY_A, ecodes.BTN_TOUCH}
        )
        found = list(self._devices.arrivals())
        keys = {keycode(side) for side in triggers.sides(triggers.parts(settings.key)[-1])}
        if not any(keys & device.keys for device in found):
            for device in found:
                device.close()
            detail = "No keyboard with the hotkey can be read in /dev/input."
            raise YazsesError(Fault.NO_HOTKEY_BACKEND, detail)
        self._open: dict[str, Device] = {}
        self._lock = threading.Lock()
        self._selector = selectors.EpollSelector()  # It takes in new devices while it waits.
        self._stop = os.eventfd(0)
        self._selector.register(self._stop, selectors.EVENT_READ)
        for device in found:
            self._add(device)
        self._thread = threading.Thread(target=self._listen, name="evdev", daemon=True)
        self._thread.start()

    def key_held(self) -> bool:
        """Any key counts, as a layout can make a modifier of any."""
        return any(code in KEYBOARD_KEYS for code in self._ask(InputDevice.active_keys))

    def caps_lock(self) -> bool:
        return ecodes.LED_CAPSL in self._ask(InputDevice.leds)

    def maintain(self) -> None:
        if not self._thread.is_alive():
            raise YazsesError(Fault.NO_HOTKEY_BACKEND, "The key listener stopped.")
        with self._lock:
            # logind takes our access away when another user's session comes to the front.
            for path in [path for path in self._open if not os.access(path, os.R_OK)]:
                self._remove(self._open[path])
        for device in self._devices.arrivals():
            with self._lock:
                self._add(device)

    def close(self) -> None:
        os.eventfd_write(self._stop, 1)
        self._thread.join()
        with self._lock:
            for device in list(self._open.values()):
                self._remove(device)
        self._selector.close()
        os.close(self._stop)

    def _ask(self, question: Callable[["InputDevice[str]"], list[int]]) -> list[int]:
        """The kernel's answer is fresher than the events that our thread has read."""
        codes = []
        with self._lock:
            for device in self._open.values():
                with contextlib.suppress(OSError, SystemError):  # It may just be unplugged.
                    codes += question(device.state)
        return codes

    def _listen(self) -> None:
        while True:
            for ready, _ in self._selector.select():
                if ready.fd == self._stop:
                    return
                with self._lock:
                    if ready.data in self._open.values():
                        self._read(ready.data)

    def _read(self, device: Device) -> None:
        try:
            for event in device.events.read():
                if event.type == ecodes.EV_KEY:
                    self._presses.key(device.path, event.code, event.value, event.timestamp())
                elif (event.type, event.code) == (ecodes.EV_SYN, ecodes.SYN_DROPPED):
                    self._presses.only_down(device.path, device.state.active_keys())
                    self._on_input(Input.OTHER)
        except BlockingIOError:
            pass
        except OSError:
            self._remove(device)

    def _add(self, device: Device) -> None:
        if device.path in self._open:  # Only its permissions changed.
            device.close()
        else:
            self._open[device.path] = device
            self._selector.register(device.events.fd, selectors.EVENT_READ, device)

    def _remove(self, device: Device) -> None:
        del self._open[device.path]
        self._selector.unregister(device.events.fd)
        self._presses.only_down(device.path, ())
        device.close()
