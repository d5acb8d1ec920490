"""The one child process that all file work shares. It can be paused, and killed."""

import anyio
import msgspec
from anyio.abc import Process
from anyio.streams.buffered import BufferedByteReceiveStream

from yazses import system
from yazses.changes import Changes
from yazses.faults import Fault, YazsesError
from yazses.jobs.tasks import Failed, Report, Task

STALLED_S = 600
"""One step may take this long, not counting pauses. A hostile file could take for ever."""
TICK_S = 5
IDLE_EXIT_S = 120
MAX_REPORT_BYTES = 1 << 20

_reports: msgspec.json.Decoder[Report] = msgspec.json.Decoder(Report)


class Worker:
    def __init__(self, *, gives_way: bool) -> None:
        self._gives_way = gives_way
        self._asked = 0
        self._one_task = anyio.Lock()
        self._changes = Changes()
        self._process: Process | None = None
        self._paused = False

    def pause(self, paused: bool) -> None:
        if paused != self._paused:
            self._paused = paused
            self._follow_pause()
            self._changes.announce()

    async def ask(self, task: Task) -> Report:
        async with self._one_task:
            await self._changes.until(lambda: not self._paused)
            try:
                report = await self._exchange(task)
            except BaseException as error:  # Cancellation too: only a kill stops FFmpeg at once.
                await self._end()
                if isinstance(error, Exception):
                    raise YazsesError(Fault.WORKER_DIED, f"{error!r}.") from error
                raise
            finally:
                self._asked += 1
                self._changes.announce()
        if isinstance(report, Failed):
            raise YazsesError(Fault.named(report.fault), report.detail)
        return report

    async def run(self) -> None:
        """Free the worker's memory when it has had nothing to do for a while."""
        try:
            while True:
                asked = self._asked
                with anyio.move_on_after(IDLE_EXIT_S if self._process else None) as idle:
                    await self._changes.until(lambda: self._asked != asked)  # noqa: B023
                if idle.cancelled_caught and not self._one_task.locked():
                    await self._end()
        finally:
            await self._end()

    async def _exchange(self, task: Task) -> Report:
        if not self._process or self._process.returncode is not None:
            await self._start()
        assert self._process and self._process.stdin and self._process.stdout
        await self._process.stdin.send(msgspec.json.encode(task) + b"\n")
        lines, waited_s = BufferedByteReceiveStream(self._process.stdout), 0
        while waited_s < STALLED_S:
            with anyio.move_on_after(TICK_S):
                return _reports.decode(await lines.receive_until(b"\n", MAX_REPORT_BYTES))
            waited_s += 0 if self._paused else TICK_S
        raise TimeoutError

    async def _start(self) -> None:
        await self._end()
        self._process = await system.children.start("yazses.jobs", stderr=None)
        if self._gives_way:
            system.children.lower_priority(self._process.pid)
        if self._paused:
            self._follow_pause()

    def _follow_pause(self) -> None:
        if self._process and self._process.returncode is None:
            system.children.pause(self._process.pid, self._paused)

    async def _end(self) -> None:
        process, self._process = self._process, None
        if process:
            if process.returncode is None:
                system.stopping.kill(process.pid)
            with anyio.CancelScope(shield=True):
                await process.aclose()
