"""Draw the manual's picture: the real overlay on sway, fed a scripted status for each state."""

import socket
import sys
import time
from pathlib import Path

import av
import msgspec
import numpy as np

from tests.rig import overlay
from tests.rig.desktop import Desktop
from tests.rig.installing import CHECKOUT
from tests.rig.wayland import Sway
from yazses.desktop.linux.overlay_process import START
from yazses.faults import Fault
from yazses.wire import Notice, Status

IDLE = Status("idle", 0, False, "parakeet", 1, "right_ctrl", [], None, "")
OPEN = {"state": "holding", "microphone_open": True}
STATES = (
    OPEN | {"words": "Rename the flag, then run the tests again"},
    OPEN | {"words": "Move the retry logic into its own module", "mode": "continuous"},
    OPEN | {"state": "listening", "question": "Shall I deploy to staging now?", "words": "Not yet"},
    {"held_enter": True},
    {"notice": Notice.of(Fault.FOCUS_MOVED)},
)
THEMES = {"Adwaita": "#e4e7ee", "Adwaita:dark": "#101218"}
LEVELS = (0.05, 0.3, 0.12, 0.45, 0.2, 0.5)
ROW_PX = 170


def column(theme, background, states):
    config = f"output * resolution 1100x600 scale 2 bg {background} solid_color"
    with Desktop() as desk, Sway(desk) as sway, socket.socket(socket.AF_UNIX) as server:
        server.bind(path := str(desk.root / "scripted"))
        server.listen()
        command = "/usr/bin/python3", "-IBc", START, CHECKOUT, path, "words"
        sway.up(config).start("env", f"GTK_THEME={theme}", "GDK_BACKEND=wayland", *command)
        with server.accept()[0] as client:
            for state in states:
                for level in LEVELS * 2:
                    status = msgspec.structs.replace(IDLE, **state, level=level)
                    client.sendall(msgspec.json.encode({"params": status}) + b"\n")
                    time.sleep(0.1)
                yield overlay.sway_picture(sway)[-100 - ROW_PX : -100]


def save(path, picture):
    codec = av.CodecContext.create("png", "w")
    codec.height, codec.width, codec.pix_fmt = *picture.shape[:2], "rgb24"
    frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), format="rgb24")
    Path(path).write_bytes(b"".join(map(bytes, [*codec.encode(frame), *codec.encode()])))


def draw(path, states=STATES):
    save(path, np.hstack([np.vstack(list(column(*it, states))) for it in THEMES.items()]))


if __name__ == "__main__":
    draw(sys.argv[1])
