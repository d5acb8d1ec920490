"""Name each permission that is missing, and where to grant it."""

import os
import sys

from yazses.config.schema import Settings
from yazses.config.triggers import label
from yazses.desktop.finding import Finding
from yazses.desktop.macos import permissions, service
from yazses.desktop.portable import backends
from yazses.desktop.portable.foreground import name_of
from yazses.faults import Fault

TERMINAL = "your terminal application"
UNMUTE = "Raise its input volume in System Settings, under Sound, or set `audio.device`."
END_SECURE_INPUT = (
    "Leave its password field, or turn off Secure Keyboard Entry in the terminal's menu. "
    "If it stays on, quit that application, or lock the screen and unlock it."
)


def hotkey(settings: Settings, lacking: set[Fault]) -> Finding:
    if refusal := _accessibility_refusal(lacking):
        return refusal
    if not service.in_charge():  # Otherwise the daemon's permissions are not this process's.
        if not permissions.may_listen():
            return _refusal("see keys", "Input Monitoring")
        backends.open_watcher(settings, lambda _: None).close()
    elif lacks := lacking & {Fault.NO_HOTKEY, Fault.NO_HOTKEY_BACKEND}:
        if Fault.NO_HOTKEY in lacks:
            return Finding("fail", "A Mac has no such key.", Fault.NO_HOTKEY.value)
        return _refusal("see keys", "Input Monitoring")
    return Finding("ok", f"An event tap sees {label(settings.hotkey.key)}.")


def typing(settings: Settings, lacking: set[Fault]) -> Finding:
    if refusal := _accessibility_refusal(lacking):
        return refusal
    if permissions.is_input_secured():
        who = name_of(pid) if (pid := permissions.securing_pid()) else "An application"
        return Finding("fail", f"{who} has Secure Input on, so nothing is typed.", END_SECURE_INPUT)
    return Finding("ok", "YazSes may type, and Secure Input is off.")


def without_sound() -> Finding:
    return Finding("fail", "PortAudio did not load.", "Delete .venv, and run the set-up again.")


def microphone_refusal() -> Finding | None:
    """Without the permission, macOS gives silence and no error. This process does the test."""
    return None if permissions.may_record() else _refusal("record", "Microphone", TERMINAL)


def _accessibility_refusal(lacking: set[Fault]) -> Finding | None:
    is_refused_here = not service.in_charge() and not permissions.may_control()
    if is_refused_here or Fault.NO_ACCESSIBILITY in lacking:
        return _refusal("see the hotkey or type", "Accessibility")
    return None


def _refusal(act: str, permission: str, whom: str = "") -> Finding:
    whom = whom or (os.path.realpath(sys.executable) if service.in_charge() else TERMINAL)
    fix = (
        f"Open System Settings, Privacy & Security, {permission}. Turn on {whom}, "
        "and run `yazses restart`."
    )
    return Finding("fail", f"macOS does not let YazSes {act}.", fix)
