"""A tray icon, as a StatusNotifierItem on the session's D-Bus."""

import os
from collections.abc import Callable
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

from yazses.desktop.linux.dbusmenu import Layout, Properties
from yazses.desktop.menu import Action, Item

WATCHER = DBusAddress(
    "/StatusNotifierWatcher", "org.kde.StatusNotifierWatcher", "org.kde.StatusNotifierWatcher"
)
ITEM = DBusAddress("/StatusNotifierItem", interface="org.kde.StatusNotifierItem")
MENU = DBusAddress("/Menu", interface="com.canonical.dbusmenu")

Start = Callable[[Action], object]


class Look(Struct, frozen=True):
    icon: str
    words: str
    urgent: bool = False


class Tray:
    """Says which messages to send, and leaves the sending to its caller."""

    def __init__(self, look: Look, items: list[Item], start: Start) -> None:
        """`start` is given the action of an item that is clicked."""
        self._look, self._menu, self._start = look, Layout(), start
        self._update_menu(items)
        self._was_opened = False
        self._name = f"org.kde.StatusNotifierItem-{os.getpid()}-1"

    def greet(self) -> list[Message]:
        bar_started = MatchRule(sender=message_bus.bus_name, member="NameOwnerChanged")
        bar_started.add_arg_condition(0, WATCHER.bus_name)
        return [
            message_bus.RequestName(self._name),
            message_bus.AddMatch(bar_started),
            self._join(),
        ]

    def show(self, look: Look, items: list[Item]) -> list[Message]:
        signals = []
        if look != self._look:
            self._look = look
            status = new_signal(ITEM, "NewStatus", "s", (self._item()["Status"][1],))
            signals += [new_signal(ITEM, "NewIcon"), new_signal(ITEM, "NewToolTip"), status]
        if self._update_menu(items):
            signals.append(new_signal(MENU, "LayoutUpdated", "ui", (self._menu.revision, 0)))
        return signals

    def is_opening(self, message: Message) -> bool:
        """A panel fetches the layout after every change, so only its first fetch counts."""
        member = message.header.fields.get(HeaderFields.member, "")
        is_first = member == "GetLayout" and not self._was_opened
        self._was_opened |= is_first
        return is_first or member in ("AboutToShow", "AboutToShowGroup")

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
        match member, call.body:
            case "GetAll", _:
                return "a{sv}", (properties,)
            case "Get", (_, str(name)) if name in properties:
                return "v", (properties[name],)
            case "GetLayout", (int(id), int(depth), _):
                return "u(ia{sv}av)", (self._menu.revision, self._menu.tree(id, depth))
            case "GetGroupProperties", (list(ids), _):
                return "a(ia{sv})", (self._menu.properties(ids),)
            case "AboutToShow", _:  # A change has been signalled already.
                return "b", (False,)
            case "AboutToShowGroup", _:
                return "aiai", ([], [])
            case "Event", event:
                self._on_event(*event)
                return ()
            case "EventGroup", (list(events),):
                for event in events:
                    self._on_event(*event)
                return "ai", ([],)
        return None

    def _on_event(self, id: int, kind: str, *_: object) -> None:
        if kind == "clicked" and (item := self._menu.item(id)) and item.action:
            self._start(item.action)

    def _update_menu(self, items: list[Item]) -> bool:
        return self._menu.update([Item("state", self._look.words), Item("line"), *items])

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
