"""These systems have one way to type, one way to see keys, and always the same desktop."""

from yazses import system
from yazses.config.schema import Settings
from yazses.desktop.keyboard import Keyboard, OnInput, hotkeys
from yazses.desktop.portable.watcher import HookWatcher
from yazses.desktop.watcher import UserKeys, Watcher
from yazses.faults import Fault, YazsesError

DISPLAYS: tuple[str, ...] = ()


def hotkey_backends(settings: Settings) -> list[str]:
    return [] if settings.hotkey.backend == "none" else ["hook"]


def keyboard_sees_hotkey(settings: Settings) -> bool:
    return False


def keyboard_depends_on(settings: Settings) -> object:
    return settings.injection.backend


def watcher_depends_on(settings: Settings) -> object:
    return hotkeys(settings.hotkey), hotkey_backends(settings)


def open_keyboard(settings: Settings, on_input: OnInput, user: UserKeys) -> Keyboard:
    if settings.injection.backend != "auto":
        raise YazsesError(Fault.LINUX_BACKEND)
    return system.keyboard.Keyboard()


def open_watcher(settings: Settings, on_input: OnInput) -> Watcher:
    return HookWatcher(settings.hotkey, on_input)


def has_display() -> bool:
    return True


def find_session() -> None:
    """A process is in its desktop's session from the start."""


def adopt_session(environment: dict[str, str]) -> None:
    """It cannot move to another."""
