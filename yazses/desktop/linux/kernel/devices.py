"""The input devices that have keys or buttons, as they come and go. None is ever grabbed."""

import contextlib
import ctypes
import fcntl
import os
import struct
from collections.abc import Iterator
from pathlib import Path

from evdev import InputDevice, ecodes

from yazses.desktop.linux.kernel.keycodes import OUR_KEYBOARD

FOLDER = Path("/dev/input")
EVIOCSMASK = 0x40104593


class Device:
    """It is opened twice, as asking which keys are down discards that handle's unread events."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.events, self.state = InputDevice(path), InputDevice(path)
        self.keys = set(self.state.capabilities(absinfo=False).get(ecodes.EV_KEY, []))
        _deliver_only(self.events.fd, 1 << ecodes.EV_KEY)  # A moving mouse would keep us awake.
        _deliver_only(self.state.fd, 0)

    def close(self) -> None:
        self.events.close()
        self.state.close()


class Devices:
    def __init__(self, wanted: set[int]) -> None:
        self._wanted = wanted
        self._tried: dict[Path, int] = {}

    def arrivals(self) -> Iterator[Device]:
        """Open the devices that are new since the last call, and that have a wanted key."""
        tried, self._tried = self._tried, dict(_readable())
        for path, changed_at in self._tried.items():
            if tried.get(path) != changed_at:
                with contextlib.suppress(OSError):  # It is already gone again.
                    device = Device(str(path))
                    if device.state.name != OUR_KEYBOARD and self._wanted & device.keys:
                        yield device
                    else:
                        device.close()


def _readable() -> Iterator[tuple[Path, int]]:
    """Yield each device with its change time, which shows when a new one takes an old name."""
    for path in FOLDER.glob("event*"):
        with contextlib.suppress(FileNotFoundError):
            if os.access(path, os.R_OK):
                yield path, path.stat().st_ctime_ns


def _deliver_only(fd: int, event_types: int) -> None:
    bits = ctypes.c_ulong(event_types)
    mask = struct.pack("IIQ", ecodes.EV_SYN, ctypes.sizeof(bits), ctypes.addressof(bits))
    fcntl.ioctl(fd, EVIOCSMASK, mask)
