"""Sound goes through PortAudio, which has only Core Audio here."""

from yazses.desktop.sound import SoundServer

SERVERS: tuple[SoundServer, ...] = ()
UNUSED_HOST_APIS: tuple[str, ...] = ()
DEFAULT_CARD: int | None = None
