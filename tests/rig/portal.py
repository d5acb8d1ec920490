"""A stand-in for the desktop portal, held to its interface files and to real releases."""

import configparser
import contextlib
import re
import shlex
import shutil
import threading
import uuid
from functools import partial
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

from tests.rig.portal_releases import RELEASES
from tests.rig.portal_shortcuts import CANCELLED, FAILED, GRANTED, Shortcuts

INTERFACES = Path("/usr/share/dbus-1/interfaces")
PREFIX = "org.freedesktop.portal."
PATH = "/org/freedesktop/portal/desktop"
BACK_END = "org.freedesktop.impl.portal.desktop."
HUMAN_S = 1.2
"""How long the user takes to cancel a dialog."""


def published(interface, kind, member):
    """The signature of a method's arguments, or of a signal's."""
    tree = ElementTree.parse(INTERFACES / f"{interface}.xml")
    [found] = tree.findall(f".//{kind}[@name='{member}']")
    wanted = [arg for arg in found.iter("arg") if kind == "signal" or arg.get("direction") == "in"]
    return "".join(arg.get("type") for arg in wanted)


def is_valid_entry(path):
    """As GLib sees it, which looks for the program without undoing `%%`."""
    entry = configparser.ConfigParser(interpolation=None)
    if not entry.read(path) or entry["Desktop Entry"]["Type"] != "Application":
        return False
    command = entry["Desktop Entry"]["Exec"].replace("\\\\", "\\")
    return bool(shutil.which(shlex.split(command)[0]))


def with_own_entries(desktop):
    """Give the desktop a data folder of its own, with the shared models and no .desktop file."""
    (data := desktop.root / "data").mkdir()
    (data / "yazses").symlink_to(Path(desktop.env["XDG_DATA_HOME"], "yazses"))
    desktop.env["XDG_DATA_HOME"] = str(data)
    return desktop


def _path(kind, client, token):
    return f"{PATH}/{kind}/{client[1:].replace('.', '_')}/{token}"


class RefusalError(Exception):
    """A D-Bus error's name and message."""


class Portal:
    def __init__(self, desktop, release="GNOME 50"):
        self._release = release = RELEASES[release]
        desktop.env["XDG_CURRENT_DESKTOP"] = release.desktop
        if not release.binds:
            desktop.env["KDE_SESSION_VERSION"] = "5"
        self._entries = Path(desktop.env["XDG_DATA_HOME"], "applications")
        self._bus = open_dbus_connection(desktop.env["DBUS_SESSION_BUS_ADDRESS"])
        self._back_end = BACK_END + release.desktop.lower()
        lock = ["org.gnome.ScreenSaver"] if release.desktop == "GNOME" else []
        for name in (f"{PREFIX}Desktop", self._back_end, *lock):
            self._bus.send_and_get_reply(message_bus.RequestName(name))
        self.allows = True
        """What the user says to a dialog. None leaves it open."""
        self.dialogs, self.locked, self.hangs = 0, False, False
        self.shortcuts = Shortcuts(release)
        self.keysyms, self.keycodes, self.sessions = [], [], {}
        self._applications, self._noticed, self._tokens, self._typing = {}, set(), {}, set()
        self._restored = self._persists = self._open_dialog = None
        threading.Thread(target=self._serve, daemon=True).start()

    def shortcut(self, member, name="dictate", by=None):
        """Signal `Activated` or `Deactivated`, perhaps on another connection than the portal's."""
        client, session = self.sessions["GlobalShortcuts"]
        if self.shortcuts.active and self.shortcuts.keys.get(name):
            self._signal(client, PATH, "GlobalShortcuts", member, (session, name, 0, {}), by)

    def choose_key(self, key):
        """As the user does in the desktop's settings."""
        self.shortcuts.keys["dictate"] = key
        client, session = self.sessions["GlobalShortcuts"]
        body = session, self.shortcuts.listed()
        self._signal(client, PATH, "GlobalShortcuts", "ShortcutsChanged", body)

    def end_session(self, interface):
        client, session = self.sessions.pop(interface)
        self._typing.discard(session)
        self._signal(client, session, "Session", "Closed", ({},))

    def lock(self):
        """GNOME ends remote control, and allows no new session until it is unlocked."""
        self.locked = True
        self.end_session("RemoteDesktop")

    def restart_back_end(self):
        """The front end keeps its sessions and tells nobody, but their keys go nowhere."""
        self.sessions.clear()
        self._bus.send(message_bus.ReleaseName(self._back_end))
        self._bus.send(message_bus.RequestName(self._back_end))

    def allow_open_dialog(self):
        self._open_dialog(True)

    def _serve(self):
        with self._bus, contextlib.suppress(OSError):
            while call := self._bus.receive():
                if call.header.message_type is MessageType.method_call:
                    try:
                        self._handle(call, call.header.fields)
                    except RefusalError as refusal:
                        name, message = refusal.args
                        self._bus.send(new_error(call, f"org.freedesktop.{name}", "s", (message,)))

    def _handle(self, call, fields):
        interface, member = fields[HeaderFields.interface], fields[HeaderFields.member]
        client = fields[HeaderFields.sender]
        if member == "Get":
            self._bus.send(new_method_return(call, "v", (("u", self._version(call.body[0])),)))
        elif member == "GetActive":
            self._bus.send(new_method_return(call, "b", (self.locked,)))
        elif member == "Register" and self._release.front_end >= (1, 20):
            self._register(client, call.body[0])
            self._bus.send(new_method_return(call))
        elif not interface.startswith(PREFIX):
            raise RefusalError("DBus.Error.UnknownMethod", member)
        elif fields[HeaderFields.signature] != published(interface, "method", member):
            raise RefusalError("DBus.Error.InvalidArgs", member)
        elif member.startswith("NotifyKeyboard"):
            if call.body[0] not in self._typing:
                raise RefusalError("DBus.Error.AccessDenied", "No such session")
            (self.keysyms if member.endswith("sym") else self.keycodes).append(call.body[2:])
            self._bus.send(new_method_return(call))
        else:
            self._request(call, client, interface.removeprefix(PREFIX), member)

    def _version(self, interface):
        if interface.endswith("RemoteDesktop"):
            return self._release.remote_desktop_version
        tells = ".impl." in interface or self._release.front_end >= (1, 21)
        return self._release.shortcuts_version if tells else 1

    def _register(self, client, application):
        """It must be the first call, and a new entry is noticed only a moment later."""
        noticed = application in self._noticed
        if is_valid_entry(self._entries / f"{application}.desktop"):
            self._noticed.add(application)
        if client in self._applications or not noticed:
            raise RefusalError("portal.Error.Failed", "No entry for that id")
        self._applications[client] = application

    def _request(self, call, client, interface, member):
        application = self._applications.setdefault(client, "")
        options = {name: value for name, (_, value) in call.body[-1].items()}
        for name, value in options.items():
            if name.endswith("_token") and not re.fullmatch(r"\w+", value, re.ASCII):
                raise RefusalError("portal.Error.InvalidArgument", f"Bad {name}")
        needs_id = interface == "GlobalShortcuts" and self._release.front_end >= (1, 21)
        if needs_id and not application:
            raise RefusalError("portal.Error.NotAllowed", "An app id is required")
        request = _path("request", client, options["handle_token"])
        self._bus.send(new_method_return(call, "o", (request,)))
        if self.hangs:
            return
        respond = partial(self._signal, client, request, "Request", "Response")
        if member == "CreateSession":
            respond(self._create(client, interface, options))
        elif member == "SelectDevices":
            self._restored = self._tokens.pop(options.get("restore_token"), None) == application
            self._persists = options.get("persist_mode") == 2
            respond((GRANTED, {}))
        elif member == "Start":
            self._ask(respond, partial(self._start, application, call.body[0]), not self._restored)
        elif member == "ListShortcuts":
            respond((GRANTED, self.shortcuts.results()))
        elif member == "BindShortcuts":
            asks = self.shortcuts.asks(application, wanted := call.body[1])
            self._ask(respond, partial(self.shortcuts.bind, application, wanted), asks)

    def _create(self, client, interface, options):
        if interface == "GlobalShortcuts":
            self.shortcuts.create(options)
        elif self.locked:
            return FAILED, {}
        session = _path("session", client, options["session_handle_token"])
        self.sessions[interface] = client, session
        return GRANTED, {"session_handle": ("s", session)}

    def _start(self, application, session, allowed):
        if not allowed:
            return CANCELLED, {}
        self._typing.add(session)
        results = {"devices": ("u", 1)}
        if self._persists:
            self._tokens[token := uuid.uuid4().hex] = application
            results["restore_token"] = "s", token
        return GRANTED, results

    def _ask(self, respond, outcome, has_dialog):
        def answer(allowed):
            respond(outcome(allowed))

        self.dialogs += bool(has_dialog)
        if not has_dialog or self.allows:
            answer(True)
        elif self.allows is None:
            self._open_dialog = answer
        else:
            threading.Timer(HUMAN_S, answer, [False]).start()

    def _signal(self, client, path, interface, member, body, by=None):
        emitter = DBusAddress(path, interface=PREFIX + interface)
        signal = new_signal(emitter, member, published(PREFIX + interface, "signal", member), body)
        signal.header.fields[HeaderFields.destination] = client
        (by or self._bus).send(signal)
