"""Jobs outlive kills and full disks, and give way to dictation."""

import hashlib
import json
import resource
import signal
import time

import anyio
import msgspec
import psutil

from tests.rig import media
from tests.rig.processes import wait_until
from tests.rig.speech import model_folder, spoken, words
from yazses.audio.phrasing import frames
from yazses.client import Connection
from yazses.faults import Fault
from yazses.jobs import worker as supervisor
from yazses.jobs.calls import ControlJob, JobStatus
from yazses.jobs.tasks import Probe

SAID = media.SENTENCES[0]


def start(desktop, path, *options):
    return desktop.yazses("transcribe", path, "--background", *options).stdout.strip()


def status(desktop, job_id):
    with Connection(desktop.socket) as connection:
        return connection.call(ControlJob(job_id), JobStatus)


def notes(desktop, job_id="*"):
    """The lines written so far about a job's one recording."""
    files = (desktop.root / "state_home/yazses/jobs").glob(f"{job_id}/{'?' * 32}.jsonl")
    return [line for file in files for line in file.read_text().splitlines()]


def worker(desktop):
    [child] = wait_until(psutil.Process(desktop.daemon.pid).children, "the worker")
    return child


def test_a_job_goes_on_after_kills_and_a_cancel_and_gives_the_same_text(bare):
    path, said = media.talk(bare.root / "talk.wav", 7)
    job = start(bare.start_daemon(), path, "--format", "json")
    wait_until(lambda: len(notes(bare, job)) > 1, "a piece", 90)

    orphan = worker(bare)
    orphan.suspend()
    bare.daemon.kill()
    wait_until(lambda: not orphan.is_running() or orphan.status() == "zombie", "the worker's end")
    assert job in bare.yazses("jobs").stdout
    # A finished piece is not read again: a mark in it survives.
    [file] = (bare.root / "state_home/yazses/jobs" / job).glob(f"{'?' * 32}.jsonl")
    file.write_text(file.read_text().replace('"Please"', '"Kindly"', 1) + '{"type":"Pie')

    before = len(notes(bare, job))
    bare.start_daemon()
    wait_until(lambda: len(notes(bare, job)) > before, "another piece", 90)
    worker(bare).send_signal(signal.SIGKILL)
    wait_until(lambda: len(notes(bare, job)) > before + 1, "a piece from a new worker", 90)
    assert "cancelled" in bare.yazses("jobs", job, "--cancel").stdout
    assert bare.yazses("jobs", job, "--wait").returncode == 1

    resumed = bare.yazses("jobs", job, "--resume", "--wait").stdout
    assert bare.yazses("jobs", job).stdout == resumed
    path.touch()  # As another file, which starts afresh.
    unbroken = bare.yazses("transcribe", path, "--format", "json").stdout
    assert "Kindly" in resumed and resumed.replace("Kindly", "Please") == unbroken
    assert words(json.loads(unbroken)["text"]) == words(said)


def test_a_job_that_the_first_release_began_goes_on_with_its_own_model(bare):
    path, said = media.talk(bare.root / "talk.wav", 1)
    stt = {"model": "base", "language": "auto", "device": "auto", "reviser": "", "threads": 0}
    recipe = {"stt": stt, "expected": "en", "diarize": False, "speakers": None}
    stamps = [
        (it.st_ino, it.st_size, it.st_mtime_ns, it.st_ctime_ns)
        for it in (path.stat(), (model_folder() / "model.bin").stat())
    ]
    named = msgspec.json.encode([stamps, recipe | {"stt": stt | {"model": ""}}, [], {}])
    plan = {"type": "Plan", "created": time.time(), "paths": [str(path)], "recipe": recipe}
    plan |= {"writing": {}, "items": [{"path": str(path), "bytes": 1}], "is_batch": False}
    # That release ended a phrase after the first sentence, where this one does not.
    end = frames(len(media.samples(SAID, pause_s=0.5)) / media.RATE)
    piece = {"type": "Piece", "end": end, "language": "en", "words": [[0, 1, "Kept.", 0]]}
    (folder := bare.root / "state_home/yazses/jobs" / ("a" * 16)).mkdir(parents=True)
    for name, entries in (
        ("job", [plan, {"type": "Mark", "kind": "kept"}]),
        (hashlib.sha256(named).hexdigest()[:32], [piece]),
    ):
        lines = msgspec.json.Encoder().encode_lines([{"format": 1}, *entries])
        (folder / f"{name}.jsonl").write_bytes(lines)

    heard = bare.start_daemon().yazses("jobs", folder.name, "--wait").stdout
    assert words(heard) == words(said.replace(SAID, "Kept."))
    assert worker(bare).memory_info().rss < 600e6  # Parakeet alone is larger.


def test_the_worker_pauses_during_a_hold_and_its_crashes_leave_dictation_working(desk):
    (folder := desk.root / "talks").mkdir()
    media.talk(folder / "a.wav", 100)
    (folder / "b.wav").write_bytes(spoken(SAID).read_bytes())
    job = start(desk, folder)
    wait_until(lambda: notes(desk, job), "a piece", 90)
    child = worker(desk)
    assert {psutil.Process(thread.id).nice() for thread in child.threads()} == {19}

    desk.press()
    wait_until(lambda: child.status() == psutil.STATUS_STOPPED, "the worker to pause")
    desk.sound.say(spoken(SAID))
    assert child.status() == psutil.STATUS_STOPPED
    desk.release()
    assert words(desk.typed()) == words(SAID)
    wait_until(lambda: child.status() != psutil.STATUS_STOPPED, "the worker to go on")

    for _ in range(2):  # As a file does that crashes the decoder.
        child.kill()
        wait_until(lambda child=child: not child.is_running(), "the worker's end")
        child = worker(desk)
    ended = desk.yazses("jobs", job, "--wait")
    assert f"a.wav: failed. {Fault.WORKER_DIED.value}" in ended.stderr
    assert words((folder / "b.txt").read_text()) == words(SAID)

    worker(desk).kill()
    assert words(desk.dictate(SAID)) == words(SAID) * 2


def test_a_full_disk_fails_the_job_cleanly_and_it_can_be_resumed(desk):
    path, said = media.talk(desk.root / "talk.wav", 3)
    desk.yazses("transcribe", spoken(SAID))
    child, output = worker(desk), desk.root / "out/talk.srt"
    unlimited = child.rlimit(resource.RLIMIT_FSIZE)
    child.rlimit(resource.RLIMIT_FSIZE, (100, unlimited[1]))
    job = start(desk, path, "--output", output)
    failed = desk.yazses("jobs", job, "--wait")
    assert (failed.returncode, failed.stderr) == (1, f"yazses: {Fault.DISK_FULL.value}\n")
    assert status(desk, job).state == "failed" and not output.exists()

    child.rlimit(resource.RLIMIT_FSIZE, unlimited)
    assert desk.yazses("jobs", job, "--resume", "--wait").returncode == 0
    cues = [cue.split("\n", 2)[2] for cue in output.read_text().strip().split("\n\n")]
    assert words(" ".join(cues)) == words(said)


def test_a_caller_who_waits_goes_before_the_background(desk):
    job = start(desk, media.talk(desk.root / "long.wav", 100)[0])
    wait_until(lambda: notes(desk, job), "a piece", 90)
    assert words(desk.yazses("transcribe", spoken(SAID)).stdout) == words(SAID)
    assert status(desk, job).state == "running"
    desk.yazses("jobs", job, "--cancel")


async def test_the_worker_exits_when_idle_and_comes_back(monkeypatch):
    def children():
        return set(psutil.Process().children()) - others

    monkeypatch.setattr(supervisor, "IDLE_EXIT_S", 0.5)
    shared, others = supervisor.Worker(gives_way=False), set(psutil.Process().children())
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(shared.run)
        for _ in range(2):
            assert (await shared.ask(Probe(str(spoken(SAID))))).facts.channels == 1
            assert children()
            await anyio.to_thread.run_sync(wait_until, lambda: not children(), "the worker's exit")
        tasks.cancel_scope.cancel()


def test_the_background_needs_a_daemon_and_an_id_has_one_shape(bare):
    assert "yazses start" in bare.yazses("transcribe", spoken(SAID), "--background").stderr
    assert bare.yazses("jobs", "../x").stderr == f"yazses: {Fault.BAD_JOB_ID.value}\n"
    assert bare.yazses("jobs", "--json").stdout == "[]\n"
