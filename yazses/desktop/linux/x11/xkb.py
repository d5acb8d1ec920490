"""The XKB requests that we need, which python-xlib lacks. See X11's `XKBproto.h`."""

import struct
from typing import Any

from Xlib.display import Display
from Xlib.protocol import rq

CORE_KEYBOARD = 0x100
KEY_NAMES = 1 << 9
NEW_KEYBOARD, MAP_CHANGED = 0, 1
SET_MAP = 9
REQUEST_AT = 11
"""Where python-xlib's bytes of a `NEW_KEYBOARD` event name the request that caused it."""


class _UseExtension(rq.ReplyRequest):  # type: ignore[misc]
    _request = rq.Struct(
        rq.Card8("opcode"), rq.Opcode(0), rq.RequestLength(), rq.Card16("major"), rq.Card16("minor")
    )
    _reply = rq.Struct(
        rq.ReplyCode(), rq.Bool("supported"), rq.Card16("sequence_number"), rq.ReplyLength(),
        rq.Pad(24),
    )  # fmt: skip


class _SelectEvents(rq.Request):  # type: ignore[misc]
    _request = rq.Struct(
        rq.Card8("opcode"), rq.Opcode(1), rq.RequestLength(), rq.Card16("device"),
        rq.Card16("affected"), rq.Pad(2), rq.Card16("selected"),
        rq.Card16("affected_parts"), rq.Card16("parts"),
    )  # fmt: skip


class _GetState(rq.ReplyRequest):  # type: ignore[misc]
    _request = rq.Struct(
        rq.Card8("opcode"), rq.Opcode(4), rq.RequestLength(), rq.Card16("device"), rq.Pad(2)
    )
    _reply = rq.Struct(
        rq.ReplyCode(), rq.Card8("device"), rq.Card16("sequence_number"), rq.ReplyLength(),
        rq.Card8("mods"), rq.Card8("base_mods"), rq.Card8("latched_mods"), rq.Card8("locked_mods"),
        rq.Card8("group"), rq.Card8("locked_group"), rq.Pad(18),
    )  # fmt: skip


class _LatchLockState(rq.Request):  # type: ignore[misc]
    _request = rq.Struct(
        rq.Card8("opcode"), rq.Opcode(5), rq.RequestLength(), rq.Card16("device"),
        rq.Card8("affected_mods"), rq.Card8("locked_mods"),
        rq.Bool("lock_group"), rq.Card8("locked_group"), rq.Pad(6),
    )  # fmt: skip


class _GetNames(rq.ReplyRequest):  # type: ignore[misc]
    _request = rq.Struct(
        rq.Card8("opcode"), rq.Opcode(17), rq.RequestLength(), rq.Card16("device"), rq.Pad(2),
        rq.Card32("which"),
    )  # fmt: skip
    _reply = rq.Struct(
        rq.ReplyCode(), rq.Card8("device"), rq.Card16("sequence_number"), rq.ReplyLength(),
        rq.Pad(10), rq.Card8("first_key"), rq.Pad(13), rq.Binary("names"),
    )  # fmt: skip


class Xkb:
    def __init__(self, display: Display) -> None:
        extension = display.query_extension("XKEYBOARD")
        self._where = {"display": display.display, "opcode": extension.major_opcode}
        self._event = extension.first_event
        _UseExtension(**self._where, major=1, minor=0)

    def watch_for_remapping(self) -> None:
        kinds = dict.fromkeys(("affected", "selected"), 1 << NEW_KEYBOARD | 1 << MAP_CHANGED)
        _SelectEvents(**self._where, **kinds, device=CORE_KEYBOARD, affected_parts=0xFF, parts=0xFF)

    def is_remapping(self, event: Any) -> bool:
        """The map also changes whenever another device types, as ours does. That is left out."""
        if event.type != self._event:
            return False
        return bool(event.detail == MAP_CHANGED or event.data[REQUEST_AT] != SET_MAP)

    def state(self) -> tuple[int, int, int]:
        """The modifiers that are held or latched, those that are locked, and the locked layout."""
        state = _GetState(**self._where, device=CORE_KEYBOARD)
        return state.base_mods | state.latched_mods, state.locked_mods, state.locked_group

    def keycodes(self, name: str) -> set[int]:
        """The keys with this name, such as `FK19`, which is the same on every layout."""
        reply = _GetNames(**self._where, device=CORE_KEYBOARD, which=KEY_NAMES)
        names = struct.iter_unpack("4s", reply.names)
        return {code for code, [it] in enumerate(names, reply.first_key) if it == name.encode()}

    def lock(self, modifiers: int, layout: int) -> None:
        """Set Caps Lock and its like, and the layout, without pressing a key."""
        _LatchLockState(
            **self._where,
            device=CORE_KEYBOARD,
            affected_mods=0xFF,
            locked_mods=modifiers,
            lock_group=True,
            locked_group=layout,
        )

    def unlock(self, modifiers: int) -> None:
        _LatchLockState(
            **self._where,
            device=CORE_KEYBOARD,
            affected_mods=modifiers,
            locked_mods=0,
            lock_group=False,
            locked_group=0,
        )
