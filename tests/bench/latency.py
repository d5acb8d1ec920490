"""The timed parts of the dictation table: from the release to the last character in a terminal."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil

from tests.bench.bench import change_row, error_row, ratio_row, time_row
from tests.bench.dictating import Run, dictate, in_turn, row
from tests.bench.peers import time_peers
from tests.rig import recordings
from tests.rig.processes import end
from tests.rig.recordings import RATE
from tests.rig.sound import write_wav
from yazses.daemon.memory import TRIM_DELAY_S

HALF, SIXTH = slice(None, None, 2), slice(None, None, 6)
IDLE_S = 30


def english(bench):
    clips, runs = bench.clips, (bench.plain, *bench.plain_baselines)
    error_row("`english`", clips, bench.plain.texts, bench.plain_baselines, 0.5)
    time_row("Latency, median", *(run.median for run in runs), 0.12)
    time_row("Latency, 95th percentile", *(run.p95 for run in runs), 0.25)
    for name, low, high in (("under 3 s", 0, 3), ("3 to 15 s", 3, 15), ("over 15 s", 15, 60)):
        if chosen := [at for at, clip in enumerate(clips) if low <= clip.seconds < high]:
            time_row(f"Median, clips of {name}", *(run[chosen].median for run in runs))
    _load_row("sentences", clips, bench.plain)
    _against_earlier("sentences", clips, *bench.runs)


def minute(bench):
    clips = recordings.trimmed(recordings.joined(bench.read))[:: bench.every]
    (ours, *earlier), baselines = in_turn(bench.desktops, clips), bench.baselines(clips)
    ends = [clip for clip in bench.read if clip.name in {each.name for each in clips}]
    alone = dictate(bench.desktop, recordings.trimmed(ends))
    error_row("one-minute dictations", clips, ours.texts, baselines, 0.5)
    time_row("Median, one-minute dictations", *(run.median for run in (ours, *baselines)))
    ratio_row("The same", ours.median, alone.median, "their last sentences", 1.5)
    _load_row("one-minute dictations", clips, ours)
    _against_earlier("one-minute dictations", clips, ours, *earlier)


def hurried(bench):
    clips = bench.clips[HALF]
    ours = dictate(bench.desktop, clips, release_after_s=0)
    change_row("released at 0 ms", clips, ours.texts, bench.plain[HALF].texts, "+1")
    medians = (run[HALF].median for run in bench.plain_baselines)
    time_row("Median, released at 0 ms", ours.median, *medians)


def busy(bench):
    clips, idle = bench.clips[HALF], bench.plain[HALF]
    hog = subprocess.Popen([sys.executable, "-c", "while True: pass"])
    try:
        loaded = dictate(bench.desktop, clips)
    finally:
        end(hog)
    change_row("one core kept busy", clips, loaded.texts, idle.texts, "+1")
    ratio_row("Median, one core kept busy", loaded.median, idle.median, "the plain run")


def job(bench):
    idle, desktop = bench.plain[SIXTH], bench.desktop
    sound = np.tile(np.concatenate([clip.audio for clip in bench.read]), 4)
    path = write_wav(desktop.root / "long.wav", sound, RATE)
    job_id = desktop.yazses("transcribe", path, "--background").stdout.strip()
    loaded = dictate(desktop, bench.clips[SIXTH])
    assert "running" in desktop.yazses("jobs", job_id).stdout
    desktop.yazses("jobs", job_id, "--cancel")
    ratio_row("Median, with a file job running", loaded.median, idle.median, "the plain run")


def rest(bench):
    """Run this after the other parts, so that it sees what they have left in memory."""
    daemon = psutil.Process(bench.desktop.daemon.pid)
    time.sleep(TRIM_DELAY_S + 1)
    daemon.cpu_percent()
    time.sleep(IDLE_S)
    row("Core-seconds per second at rest", f"{daemon.cpu_percent() / 100:.3f}", "", "", "", 0)
    peak = Path(f"/proc/{daemon.pid}/status").read_text().split("VmHWM:")[1].split()[0]
    for name, size in (("at rest", daemon.memory_info().rss), ("at its peak", int(peak) * 1024)):
        row(f"Resident memory {name}", f"{size / 1e6:.0f} MB", "", "", "", "1200 MB")
    bench.desktop.programs.stop()
    start = time.perf_counter()
    bench.desktop.start_daemon(**bench.settings)
    row("From start to ready", f"{time.perf_counter() - start:.1f} s", "", "", "", "5 s")


def peers(bench):
    clips, ours = bench.clips[SIXTH], bench.plain[SIXTH]
    for name, results in time_peers(clips, bench.desktop.root):
        if isinstance(results, str):
            row(f"{name} cannot run: {results}", "", "", "", "", "")
            continue
        peer = Run(*zip(*results, strict=True))
        ratio_row(f"Median beside {name}", ours.median, peer.median, "the peer")
        change_row("on those clips", clips, ours.texts, peer.texts, than="the peer")


def _load_row(name, clips, run):
    load = run.cpu_seconds / sum(clip.seconds for clip in clips)
    row(f"Core-seconds per second of speech, {name}", f"{load:.2f}", "", "", "", 0.8)


def _against_earlier(name, clips, ours, earlier=None):
    if earlier:
        ratio_row(f"Median, {name}", ours.median, earlier.median, "before")
        ratio_row(f"95th percentile, {name}", ours.p95, earlier.p95, "before")
        change_row(name, clips, ours.texts, earlier.texts, than="before")
        _load_row(f"{name}, before", clips, earlier)
