"""Choose the keyboard back end that works here."""

import os

from yazses.config.schema import Settings
from yazses.core.faults import Fault, YazsesError
from yazses.desktop import bus
from yazses.desktop.keyboard import Keyboard, OnInput, hotkeys
from yazses.desktop.x11.keyboard import X11Keyboard
from yazses.wire import SESSION_VARIABLES


def open_keyboard(settings: Settings, on_input: OnInput) -> Keyboard:
    """Raises a `YazsesError` that says what is missing."""
    if not os.environ.get("DISPLAY"):
        adopt_session(bus.session_environment())
    # Xwayland would accept us, then show us only some keys and type into only some windows.
    if settings.injection.backend == "auto" and os.environ.get("WAYLAND_DISPLAY"):
        raise YazsesError(Fault.WAYLAND)
    return X11Keyboard(hotkeys(settings.hotkey), on_input)


def adopt_session(environment: dict[str, str]) -> None:
    """Look for the desktop where `environment` says that it is."""
    for name in SESSION_VARIABLES:
        if (value := environment.get(name)) and "\0" not in value:
            os.environ[name] = value
