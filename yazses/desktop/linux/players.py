"""Pause and resume the desktop's media players, through MPRIS. Both functions block."""

import contextlib
from collections.abc import Callable, Iterable
from typing import Any

from jeepney import DBusAddress, Message, MessageFlag, Properties, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from yazses.desktop.linux import bus

PREFIX = "org.mpris.MediaPlayer2."
PATIENCE_S = 0.5

Ask = Callable[[Message], Any]


def pause() -> list[str]:
    """Pause those that are playing, and return their names."""
    return _tell(None, "Playing", "Pause")


def resume(names: list[str]) -> None:
    """A player that the user has stopped or started meanwhile is left alone."""
    _tell(names, "Paused", "Play")


def _tell(names: Iterable[str] | None, if_status: str, method: str) -> list[str]:
    told = []
    with contextlib.suppress(*bus.FAILURES), open_dbus_connection(bus.address()) as connection:

        def ask(call: Message) -> Any:
            call.header.flags |= MessageFlag.no_auto_start
            return unwrap_msg(connection.send_and_get_reply(call, timeout=PATIENCE_S))

        for name in _players(ask) if names is None else names:
            player = DBusAddress("/org/mpris/MediaPlayer2", name, f"{PREFIX}Player")
            with contextlib.suppress(*bus.FAILURES):  # One that hangs must not stop the others.
                if ask(Properties(player).get("PlaybackStatus")) == (("s", if_status),):
                    told.append(name)
                    ask(new_method_call(player, method))
    return told


def _players(ask: Ask) -> list[str]:
    [names] = ask(message_bus.ListNames())
    return sorted(name for name in names if name.startswith(PREFIX))
