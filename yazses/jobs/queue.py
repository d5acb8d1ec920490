"""Every job, and the order in which they get the worker."""

import contextlib
import logging
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

import anyio

from yazses import paths
from yazses.changes import Changes
from yazses.faults import Fault, YazsesError
from yazses.jobs.job import Job, Mark, Outcome
from yazses.jobs.outputs import explained
from yazses.jobs.plan import Plan
from yazses.jobs.tasks import Finished, Progress
from yazses.jobs.worker import Worker

log = logging.getLogger(__name__)

MOST_ACTIVE = 33
"""One job runs, and up to 32 wait."""
KEPT_S = 7 * 24 * 3600
SWEEP_EVERY_S = 3600
MOST_CRASHES = 2
"""After this many crashes in a row with no progress, the file is taken to be the cause."""
JOB_ID = re.compile(r"[0-9a-f]{16}")
NO_FAULT_OF_THE_FILE = {
    Fault.DISK_FULL, Fault.BAD_MODEL, Fault.UNKNOWN_MODEL, Fault.DOWNLOAD_FAILED,
    Fault.UNKNOWN_LANGUAGE,
}  # fmt: skip


class Queue:
    def __init__(self, folder: Path, worker: Worker) -> None:
        self._folder = folder
        self._worker = worker
        self._stepping: tuple[Job, anyio.CancelScope] | None = None
        self.changes = Changes()
        self.jobs: dict[str, Job] = {}

    def restore(self) -> None:
        """Take up the jobs that earlier daemons kept."""
        self._sweep()
        for folder in self._folder.glob("*/"):
            try:
                if JOB_ID.fullmatch(folder.name) and (job := Job(folder)).kept:
                    self.jobs[job.id] = job
            except (OSError, ValueError, IndexError, YazsesError) as error:
                log.warning("job %s cannot be read: %s", folder.name, error)

    def find(self, job_id: str) -> Job:
        if not JOB_ID.fullmatch(job_id):
            raise YazsesError(Fault.BAD_JOB_ID)
        if job_id not in self.jobs:
            raise YazsesError(Fault.NO_SUCH_JOB)
        return self.jobs[job_id]

    @contextlib.contextmanager
    def submitted(self, plan: Plan) -> Iterator[Job]:
        """Add a job for the length of the `with` block. It is then removed, unless it is kept."""
        self._make_room()
        folder = self._folder / secrets.token_hex(8)
        try:
            paths.make_private(self._folder)
            self.jobs[folder.name] = job = Job(paths.make_private(folder), plan)
        except OSError as error:
            shutil.rmtree(folder, ignore_errors=True)
            raise explained(error) from error
        self.changes.announce()
        try:
            yield job
        finally:
            if not job.kept:
                self.cancel(job)
                del self.jobs[job.id]
                # An unfinished job's checkpoint stays, for the same request to go on from.
                if job.index is None or len(list(folder.glob("*"))) < 2:
                    shutil.rmtree(folder, ignore_errors=True)

    def keep(self, job: Job) -> None:
        self._mark(job, Mark("kept"))

    def resume(self, job: Job) -> None:
        if not job.active and (job.index is not None or job.failures):
            self._make_room()
            self._mark(job, Mark("resumed"))

    def cancel(self, job: Job) -> None:
        if job.active:
            job.end(Mark("cancelled"))
            if self._stepping and self._stepping[0] is job:
                self._stepping[1].cancel()
            self.changes.announce()

    async def wait_for(self, job: Job, most_s: float) -> None:
        with anyio.move_on_after(most_s):
            await self.changes.until(lambda: not job.active)

    async def run(self) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._worker.run)
            tasks.start_soon(self._keep_sweeping)
            while True:
                await self.changes.until(self._next)
                job = self._next()
                assert job
                with anyio.CancelScope() as scope:
                    self._stepping = job, scope
                    await self._step(job)
                self._stepping = None
                self.changes.announce()
                await anyio.lowlevel.checkpoint()

    def _next(self) -> Job | None:
        """The latest job that someone waits for, or else the oldest in the background."""
        return min(
            (job for job in self.jobs.values() if job.active),
            key=lambda job: job.plan.created if job.kept else -job.plan.created,
            default=None,
        )

    async def _step(self, job: Job) -> None:
        job.state = "running"
        try:
            if (index := job.index) is None:
                all_failed = len(job.failures) == len(job.outcomes)
                job.end(Mark("failed", job.failures[0].fault) if all_failed else Mark("done"))
            elif outcome := await self._advance(job, index):
                job.record(outcome)
        except Exception as raised:
            error = explained(raised)
            log.warning("job %s failed: %s", job.id, error)
            job.end(Mark("failed", error.code))

    async def _advance(self, job: Job, index: int) -> Outcome | None:
        if job.plan.items[index].skip:
            return Outcome(index)
        try:
            report = await self._worker.ask(job.task(index))
        except YazsesError as error:
            if error.fault in NO_FAULT_OF_THE_FILE:
                raise
            if error.fault is Fault.WORKER_DIED:
                job.crashes += 1
                if job.crashes < MOST_CRASHES:
                    log.info("job %s: the worker died; starting another", job.id)
                    return None
            if error.detail:
                log.warning("job %s: %s", job.id, error)
            return Outcome(index, fault=error.code)
        if isinstance(report, Finished):
            return Outcome(index, report.key, report.damaged, warnings=report.warnings)
        if isinstance(report, Progress) and report.seconds >= job.progress.seconds:
            if report.seconds > job.progress.seconds:
                job.crashes = 0
            job.progress = report
        return None

    def _mark(self, job: Job, mark: Mark) -> None:
        try:
            job.record(mark)
        except OSError as error:
            raise explained(error) from error
        self.changes.announce()

    def _make_room(self) -> None:
        if sum(job.active for job in self.jobs.values()) >= MOST_ACTIVE:
            raise YazsesError(Fault.QUEUE_FULL)

    async def _keep_sweeping(self) -> None:
        while True:
            self._sweep()
            await anyio.sleep(SWEEP_EVERY_S)

    def _sweep(self) -> None:
        remove_expired(paths.transcripts_dir())
        running = {job.folder for job in self.jobs.values() if job.active}
        for removed in remove_expired(self._folder, but=running):
            self.jobs.pop(removed.name, None)


def remove_expired(folder: Path, but: set[Path] | None = None) -> list[Path]:
    """Remove what, in `folder`, has not been written to for seven days."""
    removed = []
    for entry in set(folder.glob("*")) - (but or set()):
        with contextlib.suppress(OSError):
            contents = list(entry.glob("*")) or [entry]
            if time.time() - max(each.lstat().st_mtime for each in contents) > KEPT_S:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
                removed.append(entry)
    return removed
