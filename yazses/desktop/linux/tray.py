"""A tray icon, as a StatusNotifierItem on the session's D-Bus. It only shows the state."""

import os
from typing import Any

from jeepney import (
    DBusAddress,
    HeaderFields,
    MatchRule,
    Message,
    MessageFlag,
    MessageType,
    message_bus,
    new_error,
    new_method_call,
    new_method_return,
    new_signal,
)
from msgspec import Struct

WATCHER = DBusAddress(
    "/StatusNotifierWatcher", "org.kde.StatusNotifierWatcher", "org.kde.StatusNotifierWatcher"
)
ITEM = DBusAddress("/StatusNotifierItem", interface="org.kde.StatusNotifierItem")
MENU = DBusAddress("/Menu", interface="com.canonical.dbusmenu")
"""GNOME's extension shows no item that lacks a menu. Ours has one line, which says the state."""

Properties = dict[str, tuple[str, Any]]


class Look(Struct, frozen=True):
    icon: str
    words: str
    urgent: bool = False


class Tray:
    """Says which messages to send, and leaves the sending to its caller."""

    def __init__(self, look: Look) -> None:
        self._look = look
        self._revision = 1
        self._name = f"org.kde.StatusNotifierItem-{os.getpid()}-1"

    def greet(self) -> list[Message]:
        bar_started = MatchRule(sender=message_bus.bus_name, member="NameOwnerChanged")
        bar_started.add_arg_condition(0, WATCHER.bus_name)
        return [
            message_bus.RequestName(self._name),
            message_bus.AddMatch(bar_started),
            self._join(),
        ]

    def show(self, look: Look) -> list[Message]:
        if look == self._look:
            return []
        self._look = look
        self._revision += 1
        return [
            new_signal(ITEM, "NewIcon"),
            new_signal(ITEM, "NewToolTip"),
            new_signal(ITEM, "NewStatus", "s", (self._item()["Status"][1],)),
            new_signal(MENU, "LayoutUpdated", "ui", (self._revision, 0)),
        ]

    def answer(self, message: Message) -> list[Message]:
        member = message.header.fields.get(HeaderFields.member)
        if message.header.message_type is not MessageType.method_call:
            return [self._join()] if member == "NameOwnerChanged" and message.body[-1] else []
        if (result := self._result(member, message)) is None:
            return [new_error(message, "org.freedesktop.DBus.Error.UnknownMethod")]
        return [new_method_return(message, *result)]

    def _join(self) -> Message:
        call = new_method_call(WATCHER, "RegisterStatusNotifierItem", "s", (self._name,))
        call.header.flags |= MessageFlag.no_auto_start
        return call

    def _result(self, member: str, call: Message) -> tuple[Any, ...] | None:
        is_menu = call.header.fields[HeaderFields.path] == MENU.object_path
        properties: Properties = {"Version": ("u", 3)} if is_menu else self._item()
        root = {"children-display": ("s", "submenu")}
        line = {"label": ("s", self._look.words), "enabled": ("b", False)}
        match member, call.body:
            case "GetAll", _:
                return "a{sv}", (properties,)
            case "Get", (_, str(name)) if name in properties:
                return "v", (properties[name],)
            case "GetLayout", _:
                lines: list[Any] = [("(ia{sv}av)", (1, line, []))]
                return "u(ia{sv}av)", (self._revision, (0, root, lines))
            case "GetGroupProperties", _:
                return "a(ia{sv})", ([(0, root), (1, line)],)
            case "AboutToShow", _:
                return "b", (False,)
            case "Event", _:
                return ()
        return None

    def _item(self) -> Properties:
        return {
            "Category": ("s", "Hardware"),
            "Id": ("s", "yazses"),
            "Title": ("s", "YazSes"),
            "Status": ("s", "NeedsAttention" if self._look.urgent else "Active"),
            "IconName": ("s", self._look.icon),
            "AttentionIconName": ("s", "media-record"),
            "ToolTip": ("(sa(iiay)ss)", ("", [], "YazSes", self._look.words)),
            "ItemIsMenu": ("b", True),
            "Menu": ("o", MENU.object_path),
        }
