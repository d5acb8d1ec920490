"""Draw the tray's icons: a microphone on a disc, whose colour tells the state."""

import functools
import struct

import numpy as np
import win32gui

from yazses.desktop.menu import Badge

SIZE = 32
COLOURS = {"open": 0xE5384A, "paused": 0x9A9EA8, "lacking": 0xC96A00, "closed": 0x3C4049}


@functools.cache
def icon(badge: Badge) -> int:
    """An icon's resource is a bitmap, from its last row up, and then a mask that we leave clear."""
    y, x = np.mgrid[SIZE - 1 : -1 : -1, :SIZE] + 0.5 - SIZE / 2
    body = np.hypot(x, y - np.clip(y, -6, -1)) - 3.5
    cradle = np.maximum(abs(np.hypot(x, y + 1) - 6.5) - 1, -1 - y)
    stem = np.hypot(x, y - np.clip(y, 6, 9.5)) - 1
    microphone = np.clip(0.5 - np.minimum.reduce([body, cradle, stem]), 0, 1)[..., None]
    colour = np.array(list(COLOURS[badge].to_bytes(3, "little")))
    opacity = 255 * np.clip(SIZE / 2 - np.hypot(x, y), 0, 1)
    pixels = np.dstack([colour + (255 - colour) * microphone, opacity]).astype(np.uint8)
    header = struct.pack("<IiiHH24x", 40, SIZE, 2 * SIZE, 1, 32)
    resource = header + pixels.tobytes() + bytes(SIZE * SIZE // 8)
    return int(win32gui.CreateIconFromResource(resource, True))
