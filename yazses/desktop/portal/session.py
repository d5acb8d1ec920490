"""A session with one of the portal's interfaces, on a D-Bus connection of its own."""

import contextlib
import threading
import time
from collections.abc import Callable
from itertools import count
from queue import Empty, Queue
from typing import Any

from jeepney import (
    DBusAddress,
    DBusErrorResponse,
    HeaderFields,
    MatchRule,
    Message,
    MessageType,
    Properties,
    message_bus,
    new_method_call,
)
from jeepney.io.threading import ReceiveStopped, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from yazses.core.faults import Fault, YazsesError
from yazses.desktop import bus

NAME = "org.freedesktop.portal.Desktop"
PATH = "/org/freedesktop/portal/desktop"
REGISTRY = DBusAddress(PATH, NAME, "org.freedesktop.host.portal.Registry")
APPLICATION = "yazses"
"""The name of our .desktop file."""

TIMEOUT_S = 5
GRANTED, CANCELLED = 0, 1
QUICKEST_HUMAN_S = 1.0

Options = dict[str, tuple[str, Any]]
OnSignal = Callable[[str, tuple[Any, ...]], None]


class Session:
    def __init__(self, interface: str, lacking: Fault, on_signal: OnSignal | None = None) -> None:
        """Only finds out whether the desktop has the interface. The user is not yet asked."""
        self._portal = DBusAddress(PATH, NAME, f"org.freedesktop.portal.{interface}")
        self._lacking, self._on_signal = lacking, on_signal
        self._replies: Queue[Message] = Queue()
        self._responses: Queue[tuple[int, Options]] = Queue()
        self._numbers = count(1)
        self._owner = self._handle = ""
        self._ended = False
        try:
            self._bus = open_dbus_connection(bus.address())
        except bus.FAILURES as error:
            raise YazsesError(lacking, "There is no session D-Bus.") from error
        self._thread = threading.Thread(target=self._listen, name=interface, daemon=True)
        self._thread.start()
        try:
            self.version = self._introduce_ourselves()
        except bus.FAILURES as error:
            self.close()
            raise YazsesError(lacking, f"The desktop has no {interface} portal.") from error

    def create(self) -> None:
        options: Options = {"session_handle_token": ("s", APPLICATION)}
        self._handle = self._request("CreateSession", "a{sv}", [options], options)["session_handle"]

    def ask(self, method: str, signature: str, *arguments: Any) -> dict[str, Any]:
        """A call that may show a dialog, and last as long. The final argument is its options."""
        return self._request(method, f"o{signature}", [self._handle, *arguments], arguments[-1])

    def call(self, method: str, signature: str, *arguments: Any) -> None:
        body = self._handle, *arguments
        self._exchange(new_method_call(self._portal, method, f"o{signature}", body))

    def check(self) -> None:
        if self._ended:
            raise YazsesError(self._lacking, "The desktop ended the portal session.")

    def close(self) -> None:
        """The portal ends the sessions of a connection that goes away."""
        self._bus.interrupt()
        self._thread.join()
        self._bus.close()

    def _introduce_ourselves(self) -> int:
        with contextlib.suppress(DBusErrorResponse):  # Portals before 1.19 have no registry.
            self._exchange(new_method_call(REGISTRY, "Register", "sa{sv}", (APPLICATION, {})))
        [(_, version)] = self._exchange(Properties(self._portal).get("version"))
        [self._owner] = self._exchange(message_bus.GetNameOwner(NAME))
        restarted = MatchRule(sender=message_bus.bus_name, member="NameOwnerChanged")
        restarted.add_arg_condition(0, NAME)
        for rule in (MatchRule(type="signal", sender=NAME), restarted):
            self._exchange(message_bus.AddMatch(rule))
        return int(version)

    def _request(
        self, method: str, signature: str, body: list[Any], options: Options
    ) -> dict[str, Any]:
        options["handle_token"] = "s", f"{APPLICATION}{next(self._numbers)}"
        asked_at = time.monotonic()
        self._exchange(new_method_call(self._portal, method, signature, tuple(body)))
        while True:
            with contextlib.suppress(Empty):
                answer, results = self._responses.get(timeout=QUICKEST_HUMAN_S)
                break
            self.check()
        if answer == GRANTED:
            return {name: value for name, (_, value) in results.items()}
        # A dialog that is closed gets the same answer as a failure, but not as soon.
        if answer == CANCELLED or time.monotonic() - asked_at > QUICKEST_HUMAN_S:
            raise YazsesError(Fault.PERMISSION_DECLINED)
        raise YazsesError(self._lacking, f"The portal's {method} failed.")

    def _exchange(self, call: Message) -> Any:
        self._bus.send(call, serial=(serial := next(self._bus.outgoing_serial)))
        try:
            while True:  # Past late replies to calls that timed out.
                reply = self._replies.get(timeout=TIMEOUT_S)
                if reply.header.fields[HeaderFields.reply_serial] == serial:
                    return unwrap_msg(reply)
        except Empty as error:
            raise TimeoutError("the portal does not answer") from error

    def _listen(self) -> None:
        with contextlib.suppress(ReceiveStopped, OSError):
            while True:
                message = self._bus.receive()
                if HeaderFields.reply_serial in message.header.fields:
                    self._replies.put(message)
                elif message.header.message_type is MessageType.signal:
                    self._on_message(message)
        self._ended = True

    def _on_message(self, signal: Message) -> None:
        sender = signal.header.fields[HeaderFields.sender]
        member = signal.header.fields[HeaderFields.member]
        if (sender, member) in (
            (message_bus.bus_name, "NameOwnerChanged"),
            (self._owner, "Closed"),
        ):
            self._ended = True
        elif (
            sender != self._owner
        ):  # Any program may send us a signal; none may open the microphone.
            return
        elif member == "Response":
            self._responses.put(signal.body)
        elif self._on_signal and signal.body[:1] == (self._handle,):
            self._on_signal(member, signal.body[1:])
