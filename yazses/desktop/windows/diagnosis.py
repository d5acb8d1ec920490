"""Try the hotkey and typing as the daemon would, but press nothing."""

import contextlib
import winreg

from yazses.config.schema import Settings
from yazses.config.triggers import label
from yazses.desktop.finding import Finding
from yazses.desktop.portable import backends
from yazses.desktop.watcher import UserKeys
from yazses.faults import Fault

UNMUTE = "Unmute it in Settings, under System, Sound, or set `audio.device`."
CONSENT = (
    r"Software\Microsoft\Windows\CurrentVersion\CapabilityAccessManager\ConsentStore\microphone"
)
SWITCHES = {
    (winreg.HKEY_LOCAL_MACHINE, CONSENT): "Microphone access",
    (winreg.HKEY_CURRENT_USER, CONSENT): "Let apps access your microphone",
    (
        winreg.HKEY_CURRENT_USER,
        rf"{CONSENT}\NonPackaged",
    ): "Let desktop apps access your microphone",
}


def hotkey(settings: Settings, lacking: set[Fault]) -> Finding:
    backends.open_watcher(settings, lambda _: None).close()
    return Finding("ok", f"A keyboard hook sees {label(settings.hotkey.key)}.")


def typing(settings: Settings, lacking: set[Fault]) -> Finding:
    backends.open_keyboard(settings, lambda _: None, UserKeys()).focus()
    return Finding("ok", "YazSes can type, except into windows that run as administrator.")


def without_sound() -> Finding:
    return Finding("fail", "PortAudio did not load.", "Delete .venv, and run the set-up again.")


def microphone_refusal() -> Finding | None:
    for place, switch in SWITCHES.items():
        with contextlib.suppress(OSError), winreg.OpenKey(*place) as key:
            if winreg.QueryValueEx(key, "Value")[0] == "Deny":
                fix = f"In Settings, under Privacy & security, Microphone, turn on “{switch}”."
                return Finding("fail", "Windows does not let YazSes record.", fix)
    return None
