"""Turn a job's state and transcripts into the result that an agent gets."""

from pathlib import Path

from msgspec import UNSET
from msgspec.structs import replace

from yazses import paths
from yazses.jobs import outputs, pages
from yazses.jobs.job import Job
from yazses.jobs.queue import remove_expired
from yazses.results import SUFFIXES, UNTRUSTED, Result

MESSAGES = {
    "queued": "The job waits its turn. Call `job_status` with this `job_id` and `wait_s`.",
    "running": "The job goes on. Call `job_status` with this `job_id` and `wait_s`.",
    "cancelled": "The job is cancelled. `job_status` with `resume` goes on from where it was.",
    "done": "The job has finished. `job_status` gives its result.",
}
SAVED = "Privacy mode: the words are in a file for the user. Give them its path; do not read it."
MORE = " There is more: call `job_status` with this `job_id` and the next `page`."


def has_result(job: Job) -> bool:
    return job.state == "done" or (
        job.state == "failed" and job.plan.is_batch and job.index is None
    )


def without_words(job: Job) -> Result:
    message = job.fault.value if job.fault else MESSAGES[job.state]
    return Result(job.state, message, job_id=job.id, progress=job.fraction)


def returned(job: Job, number: int, page_bytes: int) -> Result:
    """Build one page of the job's words. This reads the disk, so call it on a thread."""
    page = pages.page(job, number, page_bytes)
    message = UNTRUSTED + _warnings(job) + (MORE if number < page.pages else "")
    result = Result("transcribed", message, "audio_file", True, text=page.text)
    result = replace(result, job_id=job.id, page=number, pages=page.pages)
    if job.plan.is_batch:
        return replace(result, files=page.files)
    [file], segments = page.files, page.segments if pages.is_structured(job) else UNSET
    return replace(result, language=file.language, duration=file.duration, segments=segments)


def saved(job: Job) -> Result:
    """Save the words to a private file and return its path. Call this on a thread."""
    remove_expired(paths.make_private(paths.transcripts_dir()))
    place, writing = paths.transcripts_dir() / job.id, replace(job.plan.writing, replace=True)
    suffix = SUFFIXES[writing.format]
    result = Result("saved", SAVED + _warnings(job), job_id=job.id)
    if not job.plan.is_batch:
        outputs.write(file := place.with_suffix(suffix), document := job.document(0), writing)
        facts = {"language": document.language, "duration": document.duration}
        return replace(result, transcript_path=str(file), **facts)
    paths.make_private(place)
    for index in (index for index, outcome in job.outcomes.items() if outcome.key):
        name = f"{index + 1:03} {Path(job.name_of(index)).stem[:50]}{suffix}"
        outputs.write(place / name, job.document(index), writing)
    return replace(result, transcript_path=str(place))


def _warnings(job: Job) -> str:
    if not job.plan.is_batch:
        return f" {pages.warning(job.outcomes[0].damaged, job.outcomes[0].warnings)}".rstrip()
    counts = f"{len(job.failures)} failed and {job.damaged} are damaged"
    warned = f" There is a warning about {job.warned}." if job.warned else ""
    return f" Of {len(job.outcomes)} files, {counts}.{warned}"
