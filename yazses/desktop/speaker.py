"""Play sound on the default output."""

import threading
from collections.abc import Iterable
from contextlib import closing

from yazses.desktop import portaudio
from yazses.desktop.sound import PLAYBACK_RATE, Sound
from yazses.desktop.sound_choice import sound_system
from yazses.faults import Fault, YazsesError

WRITE = PLAYBACK_RATE // 50
"""This many samples are written between two checks of `stop`."""


def play(sounds: Iterable[Sound], stop: threading.Event | None = None) -> None:
    """Return when every sound has been heard, or soon after `stop` is set."""
    stop = stop or threading.Event()
    try:
        with closing(portaudio.with_rescan(lambda: sound_system().OutputStream())) as playback:
            for sound in sounds:
                for start in range(0, len(sound), WRITE):
                    if stop.is_set():
                        return
                    playback.write(sound[start : start + WRITE])
            if not stop.is_set():
                playback.drain()
    except OSError as error:
        raise YazsesError(Fault.NO_SPEAKER, f"{error}.") from error
