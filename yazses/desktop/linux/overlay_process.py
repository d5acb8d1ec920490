"""Start the overlay's process, and start it again if it ends. Dictation never waits for it."""

import logging
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import anyio

import yazses
from yazses import paths
from yazses.config.schema import Settings
from yazses.desktop.finding import Finding
from yazses.desktop.linux import fixes
from yazses.desktop.linux.overlay import NO_TOOLKIT, UNSUITABLE
from yazses.desktop.overlay_child import HEALTHY_AFTER_S, LONGEST_RETRY_S, exit_status_of
from yazses.desktop.posix import programs

if TYPE_CHECKING:
    import yazses.desktop.linux.overlay.main  # `START` runs it, and this has mypy check it.

log = logging.getLogger(__name__)

DISPLAYS = {"wayland": "WAYLAND_DISPLAY", "x11": "DISPLAY"}
START = (
    "import sys; sys.path.append(sys.argv.pop(1)); "
    "from yazses.desktop.linux.overlay.main import main; main()"
)
LEAN = {"GDK_GL": "disable", "NO_AT_BRIDGE": "1", "GIO_USE_VFS": "local"}
"""It has no use for OpenGL, and a screen reader must not read its words into the microphone."""
CHECK_PATIENCE_S = 20


async def keep_running(*, show_words: bool) -> None:
    pause_s, told = 1, None
    while True:
        displays, since, status = _displays(), anyio.current_time(), None
        for command, environment in _attempts("words" if show_words else "no-words"):
            if (status := await _run(command, environment)) not in (NO_TOOLKIT, UNSUITABLE):
                break
        if displays and status != told:
            log.warning(
                "the overlay ended with status %d. `yazses doctor` tries it", told := status
            )
        pause_s = 1 if anyio.current_time() > since + HEALTHY_AFTER_S else pause_s
        for _ in range(pause_s):
            await anyio.sleep(1)
            if _displays() != displays:
                break
        pause_s = min(2 * pause_s, LONGEST_RETRY_S) if displays else 1


def examine(settings: Settings) -> Finding:
    if not settings.feedback.overlay or not _displays():
        return Finding("ok", "It is off." if _displays() else "There is no display to show it on.")
    statuses = set()
    for command, environment in _attempts("check"):
        done = subprocess.run(
            command, env=environment, capture_output=True, timeout=CHECK_PATIENCE_S
        )
        if not done.returncode:
            return Finding("ok", f"GTK can show it through {environment['GDK_BACKEND']}.")
        statuses.add(done.returncode)
    if statuses == {NO_TOOLKIT}:
        return Finding("warn", "GTK 3 for Python is missing.", fixes.NO_GTK)
    return Finding("warn", "It needs X11, Xwayland or layer-shell, and got none.", fixes.NO_GTK)


def _displays() -> dict[str, str]:
    return {kind: os.environ[name] for kind, name in DISPLAYS.items() if os.environ.get(name)}


def _attempts(task: str) -> Iterator[tuple[list[str], dict[str, str]]]:
    """With -I, Python imports nothing from the working folder or from `PYTHONPATH`."""
    found = "/usr/bin/python3", programs.find("python3"), sys.executable
    root = str(Path(yazses.__file__).parents[1])
    for python in dict.fromkeys(each for each in found if each and os.access(each, os.X_OK)):
        for kind in _displays():
            command = [python, "-I", "-B", "-c", START, root, str(paths.socket_file()), task]
            yield command, {**os.environ, **LEAN, "GDK_BACKEND": kind}


async def _run(command: list[str], environment: dict[str, str]) -> int:
    quiet = subprocess.DEVNULL
    try:
        process = await anyio.open_process(command, env=environment, stdin=quiet, stdout=quiet)
    except OSError:
        return NO_TOOLKIT
    return await exit_status_of(process)
