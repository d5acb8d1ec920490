"""Attend the overlay's process, whichever toolkit it uses."""

import contextlib
import logging

from anyio.abc import Process

log = logging.getLogger(__name__)

LONGEST_RETRY_S = 300
HEALTHY_AFTER_S = 30


async def exit_status_of(process: Process) -> int:
    """If the wait is cancelled, the process is killed."""
    async with process:
        try:
            assert process.stderr
            async for said in process.stderr:  # A toolkit's complaint may quote the words.
                log.debug("the overlay says %r", said)
            return await process.wait()
        finally:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
