"""A stand-in for the desktop portal, held to its published interface files."""

import contextlib
import threading
import uuid
from pathlib import Path
from xml.etree import ElementTree

from jeepney import (
    DBusAddress,
    HeaderFields,
    MessageType,
    message_bus,
    new_error,
    new_method_return,
    new_signal,
)
from jeepney.io.blocking import open_dbus_connection

INTERFACES = Path("/usr/share/dbus-1/interfaces")
PREFIX = "org.freedesktop.portal."
PATH = "/org/freedesktop/portal/desktop"


def published(interface, kind, member):
    """The signature of a method's arguments, or of a signal's."""
    tree = ElementTree.parse(INTERFACES / f"{interface}.xml")
    [found] = tree.findall(f".//{kind}[@name='{member}']")
    wanted = [arg for arg in found.iter("arg") if kind == "signal" or arg.get("direction") == "in"]
    return "".join(arg.get("type") for arg in wanted)


class Portal:
    def __init__(self, desktop):
        self._bus = open_dbus_connection(desktop.env["DBUS_SESSION_BUS_ADDRESS"])
        self._bus.send_and_get_reply(message_bus.RequestName(f"{PREFIX}Desktop"))
        self.answer = 0
        """What the user says to a dialog: 0 allows, 1 cancels, and None leaves it open."""
        self.dialogs = 0
        self.keys, self.shortcuts, self.sessions = [], [], {}
        self._token = self._restored = self._open_dialog = None
        threading.Thread(target=self._serve, daemon=True).start()

    def shortcut(self, member, name="dictate", by=None):
        """Signal `Activated` or `Deactivated`, perhaps on another connection than the portal's."""
        client, session = self.sessions["GlobalShortcuts"]
        self._signal(client, PATH, "GlobalShortcuts", member, (session, name, 0, {}), by)

    def end_session(self, interface):
        client, session = self.sessions.pop(interface)
        self._signal(client, session, "Session", "Closed", ({},))

    def allow_open_dialog(self):
        self._signal(*self._open_dialog)

    def _serve(self):
        with self._bus, contextlib.suppress(OSError):
            while call := self._bus.receive():
                if call.header.message_type is MessageType.method_call:
                    self._handle(call, call.header.fields)

    def _handle(self, call, fields):
        interface, member = fields[HeaderFields.interface], fields[HeaderFields.member]
        if member == "Get":
            self._bus.send(new_method_return(call, "v", (("u", 2),)))
        elif not interface.startswith(PREFIX):
            self._bus.send(new_error(call, "org.freedesktop.DBus.Error.UnknownMethod"))
        elif fields[HeaderFields.signature] != published(interface, "method", member):
            self._bus.send(new_error(call, "org.freedesktop.DBus.Error.InvalidArgs"))
        elif member == "NotifyKeyboardKeysym":
            self.keys.append(call.body[2:])
            self._bus.send(new_method_return(call))
        else:
            self._request(call, fields[HeaderFields.sender], interface.removeprefix(PREFIX), member)

    def _request(self, call, client, interface, member):
        options = {name: value for name, (_, value) in call.body[-1].items()}
        own = client[1:].replace(".", "_")
        request = f"{PATH}/request/{own}/{options['handle_token']}"
        results, asks = {}, False
        if member == "CreateSession":
            session = f"{PATH}/session/{own}/{options['session_handle_token']}"
            self.sessions[interface], results = (
                (client, session),
                {"session_handle": ("s", session)},
            )
        elif member == "SelectDevices":
            self._restored = self._token and options.get("restore_token") == self._token
            self._token = str(uuid.uuid4()) if options.get("persist_mode") == 2 else ""
        elif member == "Start":
            results = {"devices": ("u", 1), "restore_token": ("s", self._token)}
            asks = not self._restored
        elif member == "BindShortcuts":
            self.shortcuts = [(name, its["preferred_trigger"][1]) for name, its in call.body[1]]
            bound = [(name, {"trigger_description": ("s", key)}) for name, key in self.shortcuts]
            results = {"shortcuts": ("a(sa{sv})", bound)}
        self._bus.send(new_method_return(call, "o", (request,)))
        self.dialogs += asks
        answer = self.answer if asks else 0
        self._open_dialog = client, request, "Request", "Response", (answer or 0, results)
        if answer is not None:
            self._signal(*self._open_dialog)

    def _signal(self, client, path, interface, member, body, by=None):
        emitter = DBusAddress(path, interface=PREFIX + interface)
        signal = new_signal(emitter, member, published(PREFIX + interface, "signal", member), body)
        signal.header.fields[HeaderFields.destination] = client
        (by or self._bus).send(signal)
