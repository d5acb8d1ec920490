"""List the windows and move the focus, through the window manager if there is one."""

from contextlib import closing
from typing import Any

from Xlib import X
from Xlib.display import Display
from Xlib.protocol.event import ClientMessage

from yazses.desktop.linux.x11.windows import application, owner

FROM_A_PAGER = 2
"""A window manager obeys a request from this source, which stands for the user."""
TO_THE_MANAGER = X.SubstructureRedirectMask | X.SubstructureNotifyMask


def windows() -> tuple[int, dict[int, int]]:
    """Return the focused window, and the process of every window."""
    with closing(Display()) as display:
        root, focus = display.screen().root, display.get_input_focus().focus
        ids = _listed(display, "_NET_CLIENT_LIST") or [
            window.id
            for window in root.query_tree().children
            if window.get_attributes().map_state == X.IsViewable and application(window)
        ]
        focused = [*_listed(display, "_NET_ACTIVE_WINDOW"), getattr(focus, "id", 0)][0]
        return focused, {id: owner(display, id).pid for id in ids}


def activate(id: int) -> None:
    with closing(Display()) as display:
        window = display.create_resource_object("window", id)
        if _listed(display, "_NET_CLIENT_LIST"):
            kind, data = display.get_atom("_NET_ACTIVE_WINDOW"), [FROM_A_PAGER, 0, 0, 0, 0]
            request = ClientMessage(window=window, client_type=kind, data=(32, data))
            display.screen().root.send_event(request, TO_THE_MANAGER)
        else:
            display.set_input_focus(window, X.RevertToPointerRoot, X.CurrentTime)
        display.sync()


def _listed(display: Any, name: str) -> list[int]:
    found = display.screen().root.get_full_property(display.get_atom(name), X.AnyPropertyType)
    return list(found.value) if found else []
