"""Which key gives a character on the current layout.

Text Input Services may kill a process that calls them off its main thread, and need a run loop to
hear of a new layout. So each question goes to a new process, which runs this module.
"""

import ctypes
import json
import subprocess
import time
from ctypes import byref, c_uint16, c_uint32, c_ulong, c_void_p

from yazses import system

CARBON = "/System/Library/Frameworks/Carbon.framework/Carbon"
PLAIN, COMMAND, SHIFT = LEVELS = range(3)
"""These are the modifiers as UCKeyTranslate takes them. Command has letters of its own on some."""
MAIN_BLOCK = range(51)
DISPLAY, NO_DEAD_KEYS = 3, 1
PATIENCE_S, FRESH_S = 5, 2


class Layout:
    def __init__(self) -> None:
        self._levels: list[list[str]] = []
        self._read_at = float("-inf")

    def find(self, character: str, *, with_command: bool) -> tuple[int, bool] | None:
        """Return the key's code, and whether it needs Shift."""
        if time.monotonic() - self._read_at > FRESH_S:
            self._levels, self._read_at = _ask(), time.monotonic()
        for level in (COMMAND, PLAIN, SHIFT) if with_command else (PLAIN, SHIFT):
            if character in self._levels[level]:
                return self._levels[level].index(character), level == SHIFT
        return None


def _ask() -> list[list[str]]:
    with system.children.start_blocking(__name__, stdout=subprocess.PIPE) as process:
        try:
            return list(json.loads(process.communicate(timeout=PATIENCE_S)[0]))
        finally:
            process.kill()


def _read() -> list[list[str]]:
    carbon = ctypes.CDLL(CARBON)

    def pointer_from(function: str, *arguments: c_void_p) -> c_void_p:
        call = carbon[function]
        call.restype = c_void_p
        if not (address := call(*arguments)):
            raise SystemExit(f"{function} gave nothing.")
        return c_void_p(address)

    source = pointer_from("TISCopyCurrentKeyboardLayoutInputSource")
    wanted = c_void_p.in_dll(carbon, "kTISPropertyUnicodeKeyLayoutData")
    data = pointer_from("TISGetInputSourceProperty", source, wanted)
    table = pointer_from("CFDataGetBytePtr", data)
    carbon.LMGetKbdType.restype = ctypes.c_uint8

    def label(code: int, level: int) -> str:
        dead_keys, length, units = c_uint32(), c_ulong(), (c_uint16 * 4)()
        key = code, DISPLAY, level, carbon.LMGetKbdType(), NO_DEAD_KEYS
        carbon.UCKeyTranslate(table, *key, byref(dead_keys), c_ulong(4), byref(length), units)
        return "".join(map(chr, units[: length.value]))

    return [[label(code, level) for code in MAIN_BLOCK] for level in LEVELS]


if __name__ == "__main__":
    print(json.dumps(_read()))
