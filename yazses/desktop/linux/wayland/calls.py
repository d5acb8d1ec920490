"""A D-Bus connection on which all calls share one deadline, and none starts a service."""

import contextlib
import time
from collections.abc import Sequence
from typing import Any

from jeepney import HeaderFields, Message, MessageFlag, MessageType
from jeepney.bus import get_bus
from jeepney.io.blocking import DBusConnection, prep_socket
from jeepney.wrappers import unwrap_msg


class Calls(DBusConnection):  # type: ignore[misc]
    def __init__(self, address: str, deadline: float) -> None:
        self._deadline = deadline
        super().__init__(prep_socket(get_bus(address), timeout=deadline - time.monotonic()))

    def send(self, message: Message, serial: int | None = None) -> None:
        message.header.flags |= MessageFlag.no_auto_start
        super().send(message, serial)

    send_message = send

    def receive(self, *, timeout: float | None = None) -> Message:
        """This also bounds jeepney's greeting of the bus, which has no timeout of its own."""
        left_s = self._deadline - time.monotonic()
        return super().receive(timeout=left_s if timeout is None else min(timeout, left_s))

    def ask(self, call: Message) -> Any:
        return unwrap_msg(self.send_and_get_reply(call))

    def ask_all(self, calls: Sequence[Message], patience_s: float) -> list[Any]:
        """Send the calls at once. One that fails, or is not answered in time, gives None."""
        serials = [next(self.outgoing_serial) for _ in calls]
        for serial, call in zip(serials, calls, strict=True):
            self.send(call, serial)
        answers: dict[int, Any] = {}
        until = time.monotonic() + patience_s
        with contextlib.suppress(TimeoutError):
            while not answers.keys() >= set(serials):
                reply = self.receive(timeout=until - time.monotonic())
                worked = reply.header.message_type is MessageType.method_return
                serial = reply.header.fields.get(HeaderFields.reply_serial, 0)
                answers[serial] = reply.body[0] if worked else None
        return [answers.get(serial) for serial in serials]
