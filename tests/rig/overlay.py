"""Find the overlay's process and its window, and take pictures of a screen."""

import contextlib
import subprocess

import numpy as np
import psutil
from Xlib import X, error


def process(desktop):
    for child in psutil.Process(desktop.daemon.pid).children():
        with contextlib.suppress(psutil.Error):
            if "overlay" in " ".join(child.cmdline()):
                return child
    return None


def is_following(desktop):
    """It lowers its priority just before it connects."""
    with contextlib.suppress(psutil.Error):
        return bool((found := process(desktop)) and found.nice() > psutil.Process().nice())


def window(screen):
    """The overlay's window on X11, if it is showing."""
    for each in screen.display.screen().root.query_tree().children:
        with contextlib.suppress(error.XError):
            is_ours = "yazses" in " ".join(each.get_wm_class() or ())
            if is_ours and each.get_attributes().map_state == X.IsViewable:
                return each
    return None


def x11_picture(screen):
    size = (root := screen.display.screen().root).get_geometry()
    image = root.get_image(0, 0, size.width, size.height, X.ZPixmap, 0xFFFFFFFF)
    return np.frombuffer(image.data, np.uint8).reshape(size.height, size.width, 4)[..., 2::-1]


def sway_picture(sway, output="HEADLESS-1"):
    command = "grim", "-t", "ppm", "-o", output, "-"
    _, size, _, data = subprocess.check_output(command, env=sway.env).split(b"\n", 3)
    width, height = map(int, size.split())
    return np.frombuffer(data, np.uint8).reshape(height, width, 3)


def width_of(picture, colour):
    """How many columns have that colour in the picture's lower half."""
    return int((picture[len(picture) // 2 :] == colour).all(axis=2).any(axis=0).sum())


LIGHT, DARK = (0xFC, 0xFC, 0xFD), (0x20, 0x21, 0x26)
RING, QUESTION, HELD, FAULT = (229, 56, 74), (47, 111, 237), (201, 106, 0), (217, 45, 63)
