"""Choose the sound system, and the microphone that `audio.device` means."""

import contextlib
import re

from yazses import system
from yazses.desktop import portaudio
from yazses.desktop.sound import SoundSystem, Source
from yazses.faults import Fault, YazsesError

DEFAULT_NAMES = ("", "default", *portaudio.SERVER_PLUGINS)


def sound_system() -> SoundSystem:
    """Ask each time, as a server may have started or stopped since the last."""
    servers = (server for server in system.sound.SERVERS if server.answers())
    return next(servers, portaudio)


def find_microphone(device: str) -> tuple[SoundSystem, Source]:
    """`device` may also name or number one of PortAudio's cards, which bypasses the server."""
    sound = sound_system()
    if device.isdecimal():
        device = portaudio.name_of(int(device))
    if device.lower() in DEFAULT_NAMES:
        device = ""
    if source := choose(sound.sources(), device):
        return sound, source
    if device and sound is not portaudio:
        with contextlib.suppress(OSError, YazsesError):
            cards = [each for each in portaudio.sources() if each.id not in DEFAULT_NAMES]
            if source := choose(cards, device):
                return portaudio, source
    detail = f"No microphone called {device!r} is plugged in." if device else ""
    raise YazsesError(Fault.NO_MICROPHONE, detail)


def choose(sources: list[Source], device: str) -> Source | None:
    """A monitor of the speakers can be a server's default, but only its full name selects it."""
    microphones = [each for each in sources if not each.is_monitor]
    if not device:
        return min(microphones, key=lambda each: (not each.is_default, each.id), default=None)
    wanted = _words(device)
    found = (
        [each for each in sources if device == each.id]
        or [each for each in sources if wanted in (_words(each.name), _words(each.label))]
        or [each for each in microphones if wanted and _has_all(each, wanted)]
    )
    if len(found) > 1:
        names = ", ".join(repr(each.label) for each in found)
        raise YazsesError(Fault.NO_MICROPHONE, f"{device!r} fits several: {names}.")
    return found[0] if found else None


def _has_all(source: Source, wanted: list[str]) -> bool:
    label = " ".join(_words(source.label))
    return all(word in label for word in wanted)


def _words(name: str) -> list[str]:
    """Desktops put the same words in another order, and with other marks between them."""
    return re.findall(r"\w+", name.casefold())
