"""Gather what a bug report needs."""

import contextlib
import os
import platform
from collections.abc import Iterator
from importlib import metadata

import msgspec

from yazses import __version__, paths
from yazses.cli.doctor.examination import examine, read_settings
from yazses.cli.doctor.redaction import anonymous, safe_log

LOG_LINES = 200
LIBRARIES = ("av", "ctranslate2", "faster-whisper", "onnxruntime", "phonemizer", "sounddevice")
SHOWN_AS_IS = ("stt.model", "tts.voice", "injection.layout", "hotkey.key", "hotkey.command_key")


def compose() -> str:
    sections = {
        "System": map(anonymous, _system()),
        "Doctor": (anonymous(finding.line(part)) for part, finding in examine()),
        "Settings": map(anonymous, _settings()),
        "Log": list(safe_log(_log()))[-LOG_LINES:],
    }
    return "\n\n".join("\n".join([f"## {title}", *lines]) for title, lines in sections.items())


def _system() -> Iterator[str]:
    yield f"YazSes {__version__}, Python {platform.python_version()}"
    yield f"{platform.system()} {platform.release()}, {platform.machine()}, {os.cpu_count()} cores"
    with contextlib.suppress(OSError):
        yield platform.freedesktop_os_release()["PRETTY_NAME"]
    for name in ("XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE", "LANG"):
        if name in os.environ:
            yield f"{name}={os.environ[name]}"
    for library in LIBRARIES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            yield f"{library} {metadata.version(library)}"


def _settings() -> Iterator[str]:
    """Free text may name a person, a project or a host, so the report says only that it is set."""
    settings, _ = read_settings()
    for section in msgspec.structs.fields(settings):
        values = getattr(settings, section.name)
        if isinstance(values, dict):
            yield f"{section.name}: {len(values)} set"
            continue
        for key in msgspec.structs.fields(values):
            name, value = f"{section.name}.{key.name}", getattr(values, key.name)
            kind = msgspec.inspect.type_info(key.type)
            closed = isinstance(kind, msgspec.inspect.LiteralType) or isinstance(value, int | float)
            shown = closed or name in SHOWN_AS_IS or value == key.default
            yield f"{name} = {value if shown else '<set>'}"


def _log() -> list[str]:
    try:
        return paths.log_file().read_text("utf-8", "replace").split("\n")
    except OSError:
        return []
