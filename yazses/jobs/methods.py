"""What the socket's job methods do. Without a daemon, the command line calls them itself."""

from anyio import to_thread
from msgspec.structs import replace

from yazses.config.current import Configuration
from yazses.jobs.calls import ControlJob, JobStatus, ListJobs, Transcribe
from yazses.jobs.job import Job
from yazses.jobs.plan import plan
from yazses.jobs.queue import Queue
from yazses.wire import Methods, Update

UPDATE_EVERY_S = 0.2


class JobMethods:
    def __init__(self, config: Configuration, queue: Queue) -> None:
        self._config, self._queue = config, queue

    def table(self) -> Methods:
        return {Transcribe: self.transcribe, ListJobs: self.list_jobs, ControlJob: self.control}

    async def transcribe(self, call: Transcribe, update: Update) -> JobStatus:
        stt = self._config.settings.stt
        planned = await to_thread.run_sync(plan, call, stt, abandon_on_cancel=True)
        with self._queue.submitted(planned) as job:
            if call.background:
                self._queue.keep(job)
            else:
                await self._follow(job, update)
            return await _status(job)

    async def list_jobs(self, call: ListJobs, update: Update) -> list[JobStatus]:
        jobs = sorted(self._queue.jobs.values(), key=lambda job: job.plan.created)
        return [job.status(files_from=None) for job in jobs]

    async def control(self, call: ControlJob, update: Update) -> JobStatus:
        job = self._queue.find(call.id)
        if call.action == "cancel":
            self._queue.cancel(job)
        elif call.action == "resume":
            self._queue.resume(job)
        if call.wait:
            await self._follow(job, update)
        return await _status(job)

    async def _follow(self, job: Job, update: Update) -> None:
        told = 0
        while job.active:
            status = job.status(files_from=told)
            told += len(status.files)
            await update(status)
            await self._queue.wait_for(job, UPDATE_EVERY_S)


async def _status(job: Job) -> JobStatus:
    if job.state != "done" or job.plan.is_batch or job.plan.items[0].output:
        return job.status()
    writing = job.plan.writing
    text = await to_thread.run_sync(
        lambda: job.document(0).written(writing.format, with_words=writing.word_times)
    )
    return replace(job.status(), text=text)
