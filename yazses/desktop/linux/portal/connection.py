"""A D-Bus connection of our own to xdg-desktop-portal, which knows us by our application id."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable
from queue import Empty, Queue
from typing import Any

import jeepney
from jeepney import DBusAddress, DBusErrorResponse, HeaderFields, MatchRule, Message, message_bus
from jeepney.io.threading import ReceiveStopped, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from yazses.desktop.linux import bus
from yazses.desktop.linux.portal import identity

log = logging.getLogger(__name__)

NAME = "org.freedesktop.portal.Desktop"
PATH = "/org/freedesktop/portal/desktop"
BACK_ENDS = "org.freedesktop.impl.portal.desktop"
"""The desktop's own half of the portal has a bus name that starts with this."""
REGISTRY = DBusAddress(PATH, NAME, "org.freedesktop.host.portal.Registry")
REFUSED = "org.freedesktop.portal.Error.Failed"

TIMEOUT_S = 5
ENTRY_NOTICED_S = 2.0
"""The portal keeps a list of .desktop files, and learns of a new one only a moment later."""
RETRY_S = 0.1


class Connection:
    def __init__(self, on_signal: Callable[[str, tuple[Any, ...]], None]) -> None:
        """`on_signal` gets each of the portal's signals, by name, on the connection's thread."""
        self._on_signal = on_signal
        self._replies: Queue[Message] = Queue()
        self._owner = ""
        self.lost = False
        """Whether either half of the portal has gone away, and with it every session."""
        self.why_unregistered = ""
        self._bus = open_dbus_connection(bus.address())
        self._thread = threading.Thread(target=self._listen, name="portal", daemon=True)
        self._thread.start()

    def introduce(self) -> None:
        """Call this first, as the first call settles which application the portal takes us for."""
        with contextlib.suppress(DBusErrorResponse):  # It may be running, yet not be startable.
            self.call(message_bus.StartServiceByName(NAME))
        [self._owner] = self.call(message_bus.GetNameOwner(NAME))
        self.call(message_bus.AddMatch(MatchRule(type="signal", sender=NAME)))
        for name in (NAME, BACK_ENDS):
            changed = MatchRule(sender=message_bus.bus_name, member="NameOwnerChanged")
            changed.add_arg_condition(0, name, "namespace")
            self.call(message_bus.AddMatch(changed))
        try:
            identity.write_entry()
        except OSError as error:  # A packager or the user may have put one elsewhere.
            log.warning("%s cannot be written: %s", identity.entry_file(), error.strerror)
        self._register()

    def call(self, call: Message) -> Any:
        self._bus.send(call, serial=(serial := next(self._bus.outgoing_serial)))
        try:
            while True:  # Skip late replies to calls that timed out.
                reply = self._replies.get(timeout=TIMEOUT_S)
                if reply.header.fields[HeaderFields.reply_serial] == serial:
                    return unwrap_msg(reply)
        except Empty as error:
            raise TimeoutError("the portal does not answer") from error

    def peek(self, call: Message) -> Any:
        """Ask a service that only some desktops run, without starting it. None if it is absent."""
        call.header.flags |= jeepney.MessageFlag.no_auto_start
        with contextlib.suppress(DBusErrorResponse):
            return self.call(call)
        return None

    def close(self) -> None:
        """The portal ends the sessions of a connection that goes away."""
        self._bus.interrupt()
        self._thread.join()
        self._bus.close()

    def _register(self) -> None:
        name = identity.APPLICATION_ID
        register = jeepney.new_method_call(REGISTRY, "Register", "sa{sv}", (name, {}))
        deadline = time.monotonic() + ENTRY_NOTICED_S
        while True:
            try:
                self.call(register)
                return
            except DBusErrorResponse as error:
                if error.name != REFUSED:  # Portals before 1.20 have no registry.
                    return
                if time.monotonic() > deadline:
                    self.why_unregistered = (
                        f"The portal does not accept {identity.entry_file()}: {reason(error)}"
                    )
                    return
            time.sleep(RETRY_S)

    def _listen(self) -> None:
        with contextlib.suppress(ReceiveStopped, OSError):
            while True:
                message = self._bus.receive()
                if HeaderFields.reply_serial in message.header.fields:
                    self._replies.put(message)
                elif message.header.message_type is jeepney.MessageType.signal:
                    self._on_message(message)
        self.lost = True

    def _on_message(self, signal: Message) -> None:
        sender = signal.header.fields[HeaderFields.sender]
        member = signal.header.fields[HeaderFields.member]
        if (sender, member) == (message_bus.bus_name, "NameOwnerChanged"):
            _name, former_owner, _owner = signal.body
            self.lost |= bool(former_owner)
        elif sender == self._owner:  # Signals from other programs must not open the microphone.
            self._on_signal(member, signal.body)


def reason(error: DBusErrorResponse) -> str:
    return f"{error.data[0] if error.data else error.name}."
