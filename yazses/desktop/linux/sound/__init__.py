"""The sound servers, in the order in which they are tried, and what PortAudio is used for."""

from yazses.desktop.linux.sound import pipewire, pulse

SERVERS = (pulse, pipewire)
UNUSED_HOST_APIS = ("PulseAudio",)
DEFAULT_CARD: int | None = None
"""PortAudio's number for a device that follows the user's choice, if it is not the default."""
