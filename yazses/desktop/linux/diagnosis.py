"""Open the hotkey and typing back ends as the daemon would, but press and ask nothing."""

import contextlib
from collections.abc import Callable

from yazses.config.schema import Settings
from yazses.desktop.finding import Finding
from yazses.desktop.linux import backends, fixes
from yazses.desktop.linux.portal import hotkey as shortcuts
from yazses.desktop.linux.portal import keyboard as remote_desktop
from yazses.desktop.linux.portal.session import Session
from yazses.desktop.linux.surroundings import Surroundings
from yazses.desktop.watcher import UserKeys
from yazses.faults import Fault, YazsesError

UNMUTE = "Unmute it (`pactl set-source-mute @DEFAULT_SOURCE@ 0`), or set `audio.device`."
NO_PERMISSION = "The portal has not given permission."
BLIND_TO_FOCUS = "The desktop does not tell the focus: words go to whichever window has it."
BLIND_TO_KEYS = "Other keys are not seen, so nothing is erased, and no held Ctrl is waited for."


def hotkey(settings: Settings, lacking: set[Fault]) -> Finding:
    def attempt(name: str) -> Finding:
        if name == "portal":
            return _portal_hotkey(lacking)
        backends.open_hotkey_backend(settings, lambda _: None, name).close()
        return Finding("ok", f"{name} sees {settings.hotkey.key}.")

    return _first_working(backends.hotkey_backends(settings), attempt, fixes.for_hotkey)


def typing(settings: Settings, lacking: set[Fault]) -> Finding:
    def attempt(name: str) -> Finding:
        if name == "portal":
            Surroundings(settings.injection, UserKeys()).close()
            Session(remote_desktop.INTERFACE, Fault.NO_TYPING_BACKEND).close()
            if lacking & {Fault.NO_TYPING_BACKEND, Fault.PERMISSION_DECLINED}:
                return Finding("fail", NO_PERMISSION, fixes.ALLOW)
            return Finding("warn", f"portal. {BLIND_TO_FOCUS}")
        opened = backends.open_typing_backend(settings, lambda _: None, UserKeys(), name)
        with contextlib.closing(opened) as keyboard:
            keyboard.focus()
        if not keyboard.sees_focus:
            return Finding("warn", f"{name}. {BLIND_TO_FOCUS}")
        return Finding("ok", f"{name} has a keyboard, and sees the focus.")

    return _first_working(backends.typing_backends(settings), attempt, fixes.for_typing)


def without_sound() -> Finding:
    fix = (
        "Start it: systemctl --user restart pipewire pipewire-pulse wireplumber\n"
        f"If it runs, its library may be missing: {fixes.install('libpulse')}\n"
        f"To record without one: {fixes.install('portaudio')}"
    )
    return Finding("fail", "No sound server answers.", fix)


def microphone_refusal() -> Finding | None:
    """Linux asks for no permission to record."""
    return None


def _first_working(
    names: list[str], attempt: Callable[[str], Finding], advise: Callable[[list[str]], str]
) -> Finding:
    reasons = []
    for name in names:
        try:
            return attempt(name)
        except YazsesError as error:
            if error.fault is Fault.NO_HOTKEY:
                raise
            if error.fault is Fault.NO_DISPLAY:
                return Finding("fail", error.detail, fixes.NO_DESKTOP)
            reasons.append(f"{name}: {error.detail}")
    if not names:
        return Finding("fail", "Neither WAYLAND_DISPLAY nor DISPLAY is set.", fixes.NO_DESKTOP)
    return Finding("fail", " ".join(reasons), advise(names))


def _portal_hotkey(lacking: set[Fault]) -> Finding:
    with contextlib.closing(Session(shortcuts.INTERFACE, Fault.NO_HOTKEY_BACKEND)) as session:
        if reason := session.portal.why_unregistered:
            return Finding("fail", reason, fixes.NO_ENTRY)
    if Fault.NO_SHORTCUT in lacking:
        return Finding("fail", "The desktop has given YazSes no key.", fixes.for_shortcut())
    if Fault.NO_HOTKEY_BACKEND in lacking:  # Its dialog is open, or it cannot bind keys at all.
        fix = f"Answer the desktop's dialog if it shows one. Otherwise:\n{fixes.for_hotkey([])}"
        return Finding("fail", "The portal has bound no key.", fix)
    if Fault.PERMISSION_DECLINED in lacking:
        return Finding("fail", NO_PERMISSION, fixes.ALLOW)
    return Finding("warn", f"portal. {BLIND_TO_KEYS}")
