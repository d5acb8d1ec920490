"""The sound servers, in the order in which they are tried."""

from yazses.desktop.linux.sound import pipewire, pulse

SERVERS = (pulse, pipewire)
