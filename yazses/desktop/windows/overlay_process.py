"""Start the overlay's process, and start it again if it ends. Dictation never waits for it."""

import contextlib
import importlib.util
import logging
from subprocess import DEVNULL
from typing import TYPE_CHECKING

import anyio

from yazses.config.schema import Settings
from yazses.desktop.finding import Finding
from yazses.desktop.windows import children

if TYPE_CHECKING:
    import yazses.desktop.windows.overlay  # noqa: F401 This has mypy check it.

log = logging.getLogger(__name__)

MODULE = "yazses.desktop.windows.overlay"
LONGEST_RETRY_S = 300
HEALTHY_AFTER_S = 30


async def keep_running(*, show_words: bool) -> None:
    pause_s, task = 1, "words" if show_words else "no-words"
    while True:
        since = anyio.current_time()
        async with await children.start(MODULE, task, stdin=DEVNULL, stdout=DEVNULL) as process:
            try:
                assert process.stderr
                async for said in process.stderr:  # A traceback may quote the words.
                    log.debug("the overlay says %r", said)
                status = await process.wait()
            finally:
                with contextlib.suppress(ProcessLookupError):
                    process.kill()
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
