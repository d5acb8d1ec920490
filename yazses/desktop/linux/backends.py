"""Choose the back ends that work here. Only a display or tmux server that is named is tried."""

import logging
import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from yazses.config.schema import Settings
from yazses.desktop.keyboard import Keyboard, OnInput, Paused, hotkeys
from yazses.desktop.linux import bus, current
from yazses.desktop.linux.kernel.hotkey import EvdevWatcher
from yazses.desktop.linux.kernel.keyboard import UinputKeyboard
from yazses.desktop.linux.pasting import Pasting
from yazses.desktop.linux.portal.hotkey import PortalWatcher
from yazses.desktop.linux.portal.keyboard import PortalKeyboard
from yazses.desktop.linux.surroundings import Surroundings
from yazses.desktop.linux.tmux.keyboard import TmuxKeyboard
from yazses.desktop.linux.wayland.focus import focused_window
from yazses.desktop.linux.wayland.keyboard import WlrootsKeyboard
from yazses.desktop.linux.x11.keyboard import X11Keyboard
from yazses.desktop.linux.x11.watcher import X11Watcher
from yazses.desktop.watcher import UserKeys, Watcher
from yazses.faults import Fault, YazsesError
from yazses.wire import SESSION_VARIABLES

log = logging.getLogger(__name__)

T = TypeVar("T")

DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY")


def typing_backends(settings: Settings) -> list[str]:
    """Return the back ends that are worth trying, the best first."""
    injection = settings.injection
    if injection.backend not in ("auto", "clipboard"):
        return [injection.backend]
    if injection.backend == "auto" and (injection.tmux_pane or injection.tmux_socket):
        return ["tmux"]
    return _by_display(wayland=["wlroots", "portal", "uinput"], neither=[])


def hotkey_backends(settings: Settings) -> list[str]:
    if (chosen := settings.hotkey.backend) != "auto":
        return [] if chosen == "none" else [chosen]
    on_console = ["evdev"] if typing_backends(settings) in (["tmux"], ["uinput"]) else []
    # Hyprland's portal grants a shortcut, but gives it no key. niri borrows GNOME's portal, which
    # shows its dialog and then fails, as only GNOME Shell can grab a key for it.
    portal = [] if current.desktop() in ("hyprland", "niri") else ["portal"]
    return _by_display(wayland=["evdev", *portal], neither=on_console)


def keyboard_sees_hotkey(settings: Settings) -> bool:
    """On X11 one back end does both, as it must tell its own keys from the user's."""
    return typing_backends(settings) == ["x11"] and hotkey_backends(settings) in (["x11"], [])


def keyboard_depends_on(settings: Settings) -> object:
    """Return all of the settings that an open keyboard has taken in."""
    watched = keyboard_sees_hotkey(settings) and watcher_depends_on(settings)
    return replace(settings.injection, key_delay_ms=0), watched


def watcher_depends_on(settings: Settings) -> object:
    return hotkeys(settings.hotkey), hotkey_backends(settings), keyboard_sees_hotkey(settings)


def open_keyboard(settings: Settings, on_input: OnInput, user: UserKeys) -> Keyboard:
    """Raises a `YazsesError` that says what is missing."""
    opening = partial(open_typing_backend, settings, on_input, user)
    return _first_working("typing", typing_backends(settings), opening)


def open_watcher(settings: Settings, on_input: OnInput) -> Watcher:
    opening = partial(open_hotkey_backend, settings, on_input)
    return _first_working("the hotkey", hotkey_backends(settings), opening)


def open_typing_backend(
    settings: Settings, on_input: OnInput, user: UserKeys, name: str
) -> Keyboard:
    if name == "tmux":
        return TmuxKeyboard(settings.injection)
    pasting = partial(Pasting, user=user, always=settings.injection.backend == "clipboard")
    if name == "x11":
        is_watching = keyboard_sees_hotkey(settings)
        watched = hotkeys(settings.hotkey) if is_watching and hotkey_backends(settings) else {}
        x11 = X11Keyboard(watched, on_input if is_watching else lambda _: None)
        return pasting(x11, None, behind=x11.behind)
    if name == "wlroots":
        return pasting(WlrootsKeyboard(user), None, behind=lambda _: focused_window())
    around = Surroundings(settings.injection, user)
    try:
        limited = PortalKeyboard(around) if name == "portal" else UinputKeyboard(around)
    except BaseException:
        around.close()
        raise
    return pasting(limited, limited.typable, behind=lambda _: focused_window())


def open_hotkey_backend(settings: Settings, on_input: OnInput, name: str) -> Watcher:
    if name == "x11":
        return X11Watcher(settings.hotkey, on_input)
    return (EvdevWatcher if name == "evdev" else PortalWatcher)(settings.hotkey, on_input)


def find_session() -> None:
    """A daemon that started before the desktop learns of it from the user's systemd."""
    adopt_session(bus.session_environment())


def adopt_session(environment: dict[str, str]) -> None:
    """Look for the desktop where `environment` says that it is."""
    if any(map(environment.get, DISPLAYS)):
        for name in DISPLAYS:  # The last session may have been of the other kind.
            os.environ.pop(name, None)
    for name in SESSION_VARIABLES:
        if (value := environment.get(name)) and "\0" not in value:
            os.environ[name] = value


def has_display() -> bool:
    return any(map(os.environ.get, DISPLAYS))


def _by_display(*, wayland: list[str], neither: list[str]) -> list[str]:
    # Xwayland would accept us, then show us only some keys and type into only some windows.
    if os.environ.get("WAYLAND_DISPLAY"):
        return wayland
    return ["x11"] if os.environ.get("DISPLAY") else neither


def _first_working(job: str, names: Sequence[str], opening: Callable[[str], T]) -> T:
    failures = []
    for name in names:
        try:
            backend = opening(name)
        except Paused:
            raise
        except YazsesError as error:
            # If the user has declined, no other back end is tried.
            if error.fault in (Fault.PERMISSION_DECLINED, Fault.NO_DISPLAY):
                raise
            failures.append(error)
        else:
            log.info("%s goes through %s", job, name)
            return backend
    reasons = " ".join(dict.fromkeys(failure.detail for failure in failures))
    raise YazsesError(failures[-1].fault if failures else Fault.NO_DISPLAY, reasons)
