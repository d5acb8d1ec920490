"""Try every part in turn. One that fails, however it fails, does not stop the others."""

import os
from collections.abc import Callable, Iterator

from yazses.cli.doctor import desktop, keys, processes, sound
from yazses.cli.doctor.finding import Finding
from yazses.config.reader import load_settings
from yazses.config.schema import Settings
from yazses.core.faults import YazsesError
from yazses.desktop import backends

Check = Callable[[Settings], Finding]

CHECKS: dict[str, Check] = {
    "microphone": sound.microphone,
    "hotkey": desktop.hotkey,
    "typing": desktop.typing,
    "model": sound.model,
    "voice": sound.voice,
    "socket": processes.socket,
    "service": processes.service,
    "bridge": processes.bridge,
}
WITH_THE_USER: dict[str, Check] = {"key press": keys.press, "test words": keys.type_here}


def examine(*, with_keys: bool = False) -> Iterator[tuple[str, Finding]]:
    os.environ["HF_HUB_OFFLINE"] = "1"  # A missing model is a finding, not a download.
    if not backends.has_display():
        backends.find_session()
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
