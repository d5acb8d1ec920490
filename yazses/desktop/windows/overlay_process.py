"""Start the overlay's process, and start it again if it ends. Dictation never waits for it."""

import importlib.util
import logging
from subprocess import DEVNULL
from typing import TYPE_CHECKING

import anyio

from yazses.config.schema import Settings
from yazses.desktop.finding import Finding
from yazses.desktop.overlay_child import HEALTHY_AFTER_S, LONGEST_RETRY_S, exit_status_of
from yazses.desktop.windows import children

if TYPE_CHECKING:
    import yazses.desktop.windows.overlay  # noqa: F401 This has mypy check it.

log = logging.getLogger(__name__)

MODULE = "yazses.desktop.windows.overlay"


async def keep_running(*, show_words: bool) -> None:
    pause_s, task = 1, "words" if show_words else "no-words"
    while True:
        since = anyio.current_time()
        process = await children.start(MODULE, task, stdin=DEVNULL, stdout=DEVNULL)
        status = await exit_status_of(process)
        log.warning("the overlay ended with status %d. `yazses doctor` tries it", status)
        pause_s = 1 if anyio.current_time() > since + HEALTHY_AFTER_S else pause_s
        await anyio.sleep(pause_s)
        pause_s = min(2 * pause_s, LONGEST_RETRY_S)


def examine(settings: Settings) -> Finding:
    if not settings.feedback.overlay:
        return Finding("ok", "It is off.")
    if importlib.util.find_spec("_tkinter"):
        return Finding("ok", "Tk can show it.")
    fix = "Run Python's installer again, choose Modify, and tick “tcl/tk and IDLE”."
    return Finding("warn", "This Python has no Tk.", fix)
