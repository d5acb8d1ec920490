"""Sound goes through PortAudio's MME, which converts rates and works from any thread."""

from yazses.desktop.sound import SoundServer

SERVERS: tuple[SoundServer, ...] = ()
UNUSED_HOST_APIS = ("Windows DirectSound", "Windows WASAPI", "Windows WDM-KS", "ASIO")
DEFAULT_CARD = 0
"""This is the Sound Mapper, which always leads to the microphone that Windows has selected."""
