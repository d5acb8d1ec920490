"""Plans, journals and the queue. No worker runs."""

import json
import os
import shutil
import time
from pathlib import Path
from unittest import mock

import pytest

from yazses import paths, system
from yazses.config.schema import Stt
from yazses.faults import Fault, YazsesError
from yazses.jobs import pages, plan, queue
from yazses.jobs.calls import Transcribe, portable, restored, shown
from yazses.jobs.checkpoint import Checkpoint, End, Piece
from yazses.jobs.job import Mark, Outcome
from yazses.jobs.journal import Journal
from yazses.jobs.transcript.words import Word
from yazses.models.catalogue import PARAKEET


def recordings(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("sound")
    return folder


def planned(*given, **options):
    return plan.plan(Transcribe([portable(each) for each in given], **options), Stt())


def fault_of(function, *arguments, **options):
    with pytest.raises(YazsesError) as raised:
        function(*arguments, **options)
    return raised.value.fault


@pytest.fixture
def jobs(home):
    return queue.Queue(paths.jobs_dir(), worker=None)


@pytest.fixture
def memo(tmp_path):
    return recordings(tmp_path, "memo.wav") / "memo.wav"


def is_private(path):
    if os.name == "posix":
        return path.stat().st_mode & 0o777 == (0o700 if path.is_dir() else 0o600)
    return system.files.is_closed_to_others(path if path.is_dir() else path.parent)


def test_no_two_recordings_share_a_transcript(tmp_path):
    one = recordings(tmp_path / "one", "a.wav", "a.MP4", "b.ogg", "in/b.ogg", "b.txt", ".x/c.wav")
    two = recordings(tmp_path / "two", "b.ogg")
    items = planned(one, two, one / "b.ogg", output=str(tmp_path / "out")).items
    assert [os.path.relpath(item.output, tmp_path / "out") for item in items] == [
        "a.MP4.txt", "a.wav.txt", "b.txt", f"in{os.sep}b.txt", "b (2).txt",
    ]  # fmt: skip
    assert [item.skip for item in planned(one, to_files=True).items] == [False, False, True, False]


def test_what_cannot_be_written_is_refused_before_any_work(tmp_path, memo):
    (tmp_path / "old.txt").touch()
    for fault, output, replace in [
        (Fault.OUTPUT_EXISTS, tmp_path / "old.txt", False),
        (Fault.CANNOT_WRITE, memo, True),
        (Fault.CANNOT_WRITE, {"nt": r"\\.\NUL"}.get(os.name, os.devnull), True),
        (Fault.CANNOT_WRITE, memo / "under a file.txt", False),
    ]:
        assert fault_of(planned, memo, output=str(output), replace=replace) is fault


def test_a_folder_has_some_recordings_and_not_too_many(tmp_path, monkeypatch):
    assert fault_of(planned, recordings(tmp_path, "notes.txt")) is Fault.NO_MEDIA_FILES
    monkeypatch.setattr(plan, "MOST_FILES", 2)
    assert len(planned(recordings(tmp_path, "a.wav", "b.wav")).items) == 2
    assert fault_of(planned, recordings(tmp_path, "c.wav")) is Fault.TOO_MANY_FILES


@pytest.mark.posix
def test_any_name_crosses_the_socket_and_none_reaches_a_screen_raw():
    path = Path(os.fsdecode(b"/M\xe4rz %41\x1b[2J.wav"))
    assert restored(json.loads(json.dumps(portable(path)).encode())) == path
    assert shown(portable(path)) == "/M\ufffdrz %41\ufffd[2J.wav"


def test_a_journal_cut_anywhere_keeps_its_whole_entries_and_goes_on(tmp_path):
    journal = Journal(path := paths.make_private(tmp_path) / "journal", int)
    for entry in (100, 200):
        journal.append(entry)
    whole = path.read_bytes()
    assert is_private(path) and whole.startswith(b'{"format":1}\n')
    for size in range(len(whole)):
        path.write_bytes(whole[:size])
        Journal(path, int).append(3)
        assert Journal(path, int).entries == ([100, 3] if size >= len(whole) - 4 else [3])


def test_a_job_in_format_1_opens_whole_and_a_later_format_is_left_alone(jobs):
    shutil.copytree(
        Path(__file__).parents[1] / "data/jobs-format-1",
        paths.jobs_dir(),
        copy_function=shutil.copy,
    )
    (later := paths.jobs_dir() / ("f" * 16)).mkdir()
    (later / "job.jsonl").write_text('{"format":2}\n"unknown"\n')
    jobs.restore()
    [job] = jobs.jobs.values()
    assert (job.state, job.plan.private, job.plan.writing.format) == ("cancelled", True, "srt")
    assert [file.state for file in job.status().files] == ["done", "failed"]
    assert job.document(0).written("text") == 'Speaker 1: "Good morning."\nSpeaker 2: "Hello."\n'
    assert (later / "job.jsonl").read_text() == '{"format":2}\n"unknown"\n'


@pytest.mark.parametrize("shape", ["../{}", "{}\n", "{}/", " {}", "{}0", "", "*", "A" * 16])
def test_a_job_id_is_minted_and_matched_whole(jobs, memo, shape):
    with jobs.submitted(planned(memo)) as job:
        assert jobs.find(job.id) is job
        assert fault_of(jobs.find, shape.format(job.id)) is Fault.BAD_JOB_ID
        assert fault_of(jobs.find, "0" * 16) is Fault.NO_SUCH_JOB


def keep(jobs, planned):
    with jobs.submitted(planned) as job:
        jobs.keep(job)
    return job


def test_the_queue_is_bounded(jobs, memo):
    first, *_ = (keep(jobs, planned(memo)) for _ in range(queue.MOST_ACTIVE))
    assert fault_of(keep, jobs, planned(memo)) is Fault.QUEUE_FULL
    jobs.cancel(first)
    keep(jobs, planned(memo))
    assert fault_of(jobs.resume, first) is Fault.QUEUE_FULL


def test_job_files_are_private_and_go_after_seven_days(jobs, memo):
    old, young = (keep(jobs, planned(memo)) for _ in range(2))
    for job, days in ((old, 7.01), (young, 6.99)):
        jobs.cancel(job)
        os.utime(job.folder / "job.jsonl", (time.time() - days * 86_400,) * 2)
    jobs.restore()
    assert list(jobs.jobs) == [path.name for path in paths.jobs_dir().iterdir()] == [young.id]
    assert [is_private(path) for path in (young.folder, *young.folder.iterdir())] == [True, True]


@pytest.mark.parametrize("form", ["text", "json", "srt", "vtt"])
def test_pages_are_small_and_add_up_to_the_whole(jobs, memo, form):
    job = keep(jobs, planned(memo, format=form))
    notes = Checkpoint(job.folder, "key")
    notes.append(
        Piece(0, "de", [Word(n, n + 1, f" Wört{n}" + "." * (n % 9 == 8)) for n in range(2000)])
    )
    notes.append(End("de", 2000, False))
    job.record(Outcome(0, "key"))
    count = pages.page(job, 1, 9000).pages
    texts = [pages.page(job, number, 9000).text for number in range(1, count + 1)]
    assert count > 1 and max(len(json.dumps(t, ensure_ascii=False).encode()) for t in texts) < 9500
    whole = job.document(0).written("text" if form == "json" else form)
    assert " ".join(texts).split() == whole.split()
    assert fault_of(pages.page, job, count + 1, 9000) is Fault.NO_SUCH_PAGE


def test_a_result_is_read_once_for_all_its_pages_and_again_after_a_resume(jobs, tmp_path):
    job = keep(jobs, planned(recordings(tmp_path / "in", *(f"{n:02}.wav" for n in range(40)))))
    notes = Checkpoint(job.folder, "key")
    notes.append(Piece(0, "en", [Word(n, n + 1, " word.") for n in range(100)], unheard=[(1, 62)]))
    notes.append(End("en", 100, False))
    job.record(Outcome(0, fault="file_empty"))
    for index in range(1, 40):
        assert (job.index, job.fraction) == (index, index / 40)
        job.record(Outcome(index, "key"))
    job.end(Mark("done"))

    with mock.patch.object(job, "document", wraps=job.document) as read:
        found = [pages.page(job, n + 1, 2000) for n in range(pages.page(job, 1, 2000).pages)]
    assert len(found) > 10 and read.call_count == 39
    assert found[-1].files[-1].message.endswith("speech at 00:00:01.0 to 00:01:02.0.")

    jobs.resume(job)
    assert (job.index, job.failures, job.fraction) == (0, [], 39 / 40)
    job.record(Outcome(0, "key"))
    assert (job.index, pages.page(job, 1, 2000).files[0].status) == (None, "transcribed")


def test_a_job_gets_parakeet_if_that_is_installed_and_fits(home, memo, monkeypatch):
    def model(**options):
        return planned(memo, **options).recipe.stt.model

    monkeypatch.setattr(system.memory, "total_bytes", lambda: 8e9)
    assert model() == "base"
    recordings(paths.models_dir(), f"parakeet/{PARAKEET.weights}")
    assert (model(), model(language="ja"), model(model="small")) == (
        "parakeet",
        "parakeet",
        "small",
    )
    monkeypatch.setattr(system.memory, "total_bytes", lambda: 2e9)
    assert model() == "base"
