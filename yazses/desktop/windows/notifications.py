"""Show a notification. Windows shows one only for a program that has an icon in the tray."""

import contextlib
from collections.abc import Iterator

from yazses.desktop.windows.tray import Tray

_trays: list[Tray] = []


@contextlib.contextmanager
def through(tray: Tray) -> Iterator[None]:
    _trays.append(tray)
    try:
        yield
    finally:
        _trays.remove(tray)


def notify(title: str, body: str) -> bool:
    """Return whether it was shown."""
    return any(tray.notify(title, body) for tray in list(_trays))
