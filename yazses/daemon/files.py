"""Run file jobs one at a time in the worker process, which all callers share."""

import contextlib
import sys
from collections.abc import Awaitable, Callable

import anyio
import msgspec
from anyio.abc import Process
from anyio.streams.buffered import BufferedByteReceiveStream

from yazses.core.faults import Fault, YazsesError
from yazses.daemon.changes import Changes
from yazses.speech.worker import Failed, Finished, Job, Progress, Report

MOST_WAITING = 32
SILENT_TOO_LONG_S = 300
"""Some hosts never cancel, and a hostile file may keep a decoder busy for ever."""
IDLE_EXIT_S = 120
MAX_REPORT_BYTES = 64 << 20

_reports: msgspec.json.Decoder[Report] = msgspec.json.Decoder(Report)


class Files:
    def __init__(self) -> None:
        self._turn = anyio.Lock()
        self._changes = Changes()
        self._worker: Process | None = None

    async def transcribe(
        self, job: Job, on_progress: Callable[[Progress], Awaitable[None]]
    ) -> Finished:
        if self._turn.statistics().tasks_waiting >= MOST_WAITING:
            raise YazsesError(Fault.QUEUE_FULL)
        async with self._turn:
            try:
                outcome = await self._exchange(job, on_progress)
            except BaseException as error:  # Cancellation too: only a kill stops FFmpeg at once.
                await self._end_worker()
                if isinstance(error, Exception):
                    raise YazsesError(Fault.WORKER_DIED, f"{error!r}.") from error
                raise
            finally:
                self._changes.announce()
        if isinstance(outcome, Failed):
            raise YazsesError(outcome.fault, outcome.detail)
        return outcome

    async def run(self) -> None:
        """Free the worker's memory when it has had nothing to do for a while."""
        try:
            while True:
                with anyio.move_on_after(IDLE_EXIT_S if self._worker else None) as idle:
                    await self._changes.next()
                if idle.cancelled_caught and not self._turn.locked():
                    await self._end_worker()
        finally:
            await self._end_worker()

    async def _exchange(
        self, job: Job, on_progress: Callable[[Progress], Awaitable[None]]
    ) -> Finished | Failed:
        if not self._worker or self._worker.returncode is not None:
            await self._end_worker()
            command = [sys.executable, "-P", "-m", "yazses.speech.worker"]
            self._worker = await anyio.open_process(command, stderr=None)
        assert self._worker.stdin and self._worker.stdout
        await self._worker.stdin.send(msgspec.json.encode(job) + b"\n")
        lines = BufferedByteReceiveStream(self._worker.stdout)
        while True:
            with anyio.fail_after(SILENT_TOO_LONG_S):
                report = _reports.decode(await lines.receive_until(b"\n", MAX_REPORT_BYTES))
            if not isinstance(report, Progress):
                return report
            await on_progress(report)

    async def _end_worker(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            with anyio.CancelScope(shield=True), contextlib.suppress(ProcessLookupError):
                if worker.returncode is None:
                    worker.kill()
                await worker.aclose()
