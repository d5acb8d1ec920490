"""Try every part in turn. A failure of any kind in one part does not stop the others."""

import contextlib
import os
from collections.abc import Callable, Iterator

from yazses import system
from yazses.cli.doctor import agents, keys, processes, sound
from yazses.client import Client
from yazses.config.reader import load_settings
from yazses.config.schema import Settings
from yazses.desktop.finding import Finding
from yazses.faults import Fault, YazsesError

Check = Callable[[Settings], Finding]

CHECKS: dict[str, Check] = {
    "microphone": sound.microphone,
    "hotkey": lambda settings: _hotkey(settings),
    "typing": lambda settings: system.diagnosis.typing(settings, _daemon_lacks()),
    "overlay": lambda settings: system.overlay_process.examine(settings),
    "program": processes.program,
    "model": sound.model,
    "voice": sound.voice,
    "socket": processes.socket,
    "service": processes.service,
    "bridge": processes.bridge,
    "agents": agents.connections,
}
WITH_THE_USER: dict[str, Check] = {"key press": keys.press, "test words": keys.type_here}


def examine(*, with_keys: bool = False) -> Iterator[tuple[str, Finding]]:
    os.environ["HF_HUB_OFFLINE"] = "1"  # A missing model is a finding, not a download.
    if not system.backends.has_display():
        system.backends.find_session()
    settings, finding = read_settings()
    yield "settings", finding
    for part, check in (CHECKS | WITH_THE_USER if with_keys else CHECKS).items():
        try:
            yield part, check(settings)
        except YazsesError as error:
            yield part, Finding("fail", error.detail or "It does not work.", error.fault.value)
        except Exception as error:
            yield part, Finding("fail", f"{error!r}.", "Send us the output of `yazses report`.")


def read_settings() -> tuple[Settings, Finding]:
    warnings: list[str] = []
    try:
        settings = load_settings(warnings.append)
    except YazsesError as error:
        return Settings(), Finding("fail", error.detail, error.fault.value)
    return settings, Finding("warn", " ".join(warnings)) if warnings else Finding("ok", "Valid.")


def _hotkey(settings: Settings) -> Finding:
    if settings.hotkey.backend == "none":
        return Finding("ok", "None is wanted: a binding of yours runs `yazses record`.")
    return system.diagnosis.hotkey(settings, _daemon_lacks())


def _daemon_lacks() -> set[Fault]:
    """Only the daemon may ask for the portal's permission, so it alone knows the answer."""
    with contextlib.suppress(YazsesError):
        return {Fault.named(notice.fault) for notice in Client().status().missing}
    return set()
