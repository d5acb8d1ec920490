"""The MCP tools that read recordings, behind the gates."""

import math
import os
from pathlib import Path

import anyio
from anyio import to_thread
from msgspec import UNSET
from msgspec.structs import replace

from yazses import system, tools, wire
from yazses.agents import job_results
from yazses.agents.consent import Gates
from yazses.agents.model_tools import ModelTools
from yazses.config.current import Configuration
from yazses.faults import Fault, YazsesError
from yazses.jobs import calls
from yazses.jobs.job import Job
from yazses.jobs.plan import plan
from yazses.jobs.queue import Queue
from yazses.jobs.sources import open_regular
from yazses.jobs.tasks import Probe, Probed
from yazses.jobs.worker import Worker
from yazses.results import Result
from yazses.wire import Update


class FileTools:
    def __init__(
        self, config: Configuration, queue: Queue, worker: Worker, models: ModelTools
    ) -> None:
        self._config, self._queue, self._worker, self._models = config, queue, worker, models
        self._gates = Gates(config)

    async def transcribe(self, tool: tools.Transcribing, session: str, update: Update) -> Result:
        path, is_batch = local_path(tool.path), isinstance(tool, tools.TranscribeBatch)
        await to_thread.run_sync(_check, path, is_batch, abandon_on_cancel=True)
        stt = self._models.for_files(tool.model)
        private = tool.privacy_mode or self._config.settings.mcp.privacy_mode
        if withheld := self._gates.withhold(session, tool, private=private):
            return withheld

        call = calls.Transcribe(
            [str(path)],
            tool.format,
            tool.word_times,
            recursive=isinstance(tool, tools.TranscribeBatch) and tool.recursive,
            language=tool.language or None,
            diarize=tool.diarize,
            speakers=tool.speakers or None,
            track=tool.track or "all",
        )
        planned = await to_thread.run_sync(
            lambda: plan(call, stt, private=private), abandon_on_cancel=True
        )
        with self._queue.submitted(planned) as job:
            await self._wait(job, 0 if tool.background else math.inf, update)
            if job.fault and not is_batch:
                raise YazsesError(job.fault)
            result = await self._result(job, page=1)
            # A batch is kept, so that the same call again skips the files that are finished.
            if job.state != "done" or is_batch or (result.pages or 1) > 1:
                self._queue.keep(job)
                return result
            return replace(result, job_id=UNSET, page=UNSET, pages=UNSET)

    async def status(self, tool: tools.JobStatus, session: str, update: Update) -> Result:
        job = self._queue.find(tool.job_id)
        if tool.resume:
            self._queue.resume(job)
        await self._wait(job, tool.wait_s, update)
        if job_results.has_result(job) and (
            withheld := self._gates.withhold(session, tool, private=self._is_private(job))
        ):
            return withheld
        return await self._result(job, tool.page)

    def cancel(self, tool: tools.CancelJob) -> Result:
        self._queue.cancel(job := self._queue.find(tool.job_id))
        return job_results.without_words(job)

    async def analyze(self, tool: tools.AnalyzeMedia) -> Result:
        report = await self._worker.ask(Probe(str(local_path(tool.path))))
        assert isinstance(report, Probed)
        facts = report.facts
        message = "Only the file's header was read."
        return Result("analyzed", message, duration=facts.duration, media=facts)

    def _is_private(self, job: Job) -> bool:
        return job.plan.private or self._config.settings.mcp.privacy_mode

    async def _wait(self, job: Job, seconds: float, update: Update) -> None:
        with anyio.move_on_after(min(seconds, self._config.settings.mcp.wait_seconds)):
            while job.active:
                if job.plan.is_batch:
                    await update(wire.Progress(100 * job.fraction, 100))
                else:
                    await update(wire.Progress(job.progress.seconds, job.progress.total_seconds))
                await self._queue.wait_for(job, most_s=1)

    async def _result(self, job: Job, page: int) -> Result:
        if not job_results.has_result(job):
            return job_results.without_words(job)
        if self._is_private(job):
            return await to_thread.run_sync(job_results.saved, job)
        page_bytes = self._config.settings.mcp.page_bytes
        return await to_thread.run_sync(job_results.returned, job, page, page_bytes)


def local_path(given: str) -> Path:
    if "\0" in given or not system.files.is_plain_path(given):
        raise YazsesError(Fault.BAD_PATH)
    if ".." in given.replace("\\", "/").split("/") or system.files.links_to_a_share(Path(given)):
        raise YazsesError(Fault.BAD_PATH)
    return Path(given)


def _check(path: Path, is_batch: bool) -> None:
    """Fail early, so that nobody is asked to agree to a call that cannot work."""
    if not is_batch:
        open_regular(path).close()
    elif not os.path.isdir(path):  # noqa: PTH112 (It never raises.)
        raise YazsesError(Fault.NO_SUCH_FOLDER)
