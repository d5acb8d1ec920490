"""Tell systemd that the daemon is ready, and that its event loop still runs. See sd_notify(3)."""

import contextlib
import os
import socket

import anyio


class Supervisor:
    """Does nothing unless systemd started this process."""

    def __init__(self) -> None:
        address = os.environ.pop("NOTIFY_SOCKET", "")  # Child processes must not inherit it.
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._watchdog_s = int(os.environ.pop("WATCHDOG_USEC", 0)) / 1e6

    def tell(self, news: str) -> None:
        if self._address:
            kind = socket.SOCK_DGRAM | socket.SOCK_NONBLOCK
            with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, kind) as channel:
                channel.sendto(news.encode(), self._address)

    async def feed_watchdog(self) -> None:
        while self._watchdog_s:
            self.tell("WATCHDOG=1")
            await anyio.sleep(self._watchdog_s / 4)
