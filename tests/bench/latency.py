"""From the release to the last character in a real terminal, beside stock faster-whisper."""

import argparse
import contextlib
import subprocess
import sys
from functools import cached_property
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel

from tests.bench.dictating import Run, dictate, heading, in_turn, ms, row, stock, typed
from tests.bench.peers import time_peers
from tests.rig import recordings, speech
from tests.rig.desktop import BIN, Desktop
from tests.rig.processes import end
from tests.rig.recordings import RATE, count_right, word_error
from tests.rig.sound import write_wav

QUARTER = slice(None, None, 4)


class Bench:
    def __init__(self, folder, desktops, every):
        """A second desktop, if there is one, runs an earlier version."""
        self.folder, self.desktops, self.every = folder, desktops, every
        self.desktop = desktops[0]
        self.model = WhisperModel(str(speech.model_folder("base")), compute_type="int8")
        self.read = recordings.load(folder / "english")
        self.clips = recordings.trimmed(self.read)[::every]
        stock(self.model, self.clips[:1])

    @cached_property
    def runs(self):
        return in_turn(self.desktops, self.clips)

    @property
    def ours(self):
        return self.runs[0]

    @cached_property
    def stock(self):
        return stock(self.model, self.clips)

    def lasting(self, low, high):
        return [at for at, clip in enumerate(self.clips) if low <= clip.seconds < high]


def time_row(measure, ours, other, of="", goal=""):
    row(measure, ms(ours), f"{ms(other)} {of}".strip(), f"{ours / other:.2f}", goal)


def error_row(measure, clips, ours, stock):
    errors = word_error(clips, ours), word_error(clips, stock)
    percents = (f"{error:.1f}%" for error in errors)
    row(f"Word error, {measure}", *percents, f"{errors[0] - errors[1]:+.1f}", "+0.5")


def compare(measure, clips, ours, earlier):
    time_row(f"Median, {measure}", ours.median, earlier.median, "before")
    time_row(f"95th percentile, {measure}", ours.p95, earlier.p95, "before")
    errors = [word_error(clips, run.texts) for run in (ours, earlier)]
    change = f"{errors[0] - errors[1]:+.1f}"
    row(f"Word error, {measure}", f"{errors[0]:.1f}%", f"{errors[1]:.1f}% before", change, "")
    row(f"Processor time, {measure}", "", "", f"{ours.cpu_seconds / earlier.cpu_seconds:.2f}", "")


def english(bench):
    ours, stock, clips = bench.ours, bench.stock, bench.clips
    time_row("Median, release 200 ms after speech", ours.median, stock.median, goal=0.12)
    time_row("95th percentile", ours.p95, stock.p95, goal=0.25)
    for name, low, high in (("under 3 s", 0, 3), ("3 to 15 s", 3, 15), ("over 15 s", 15, 60)):
        if chosen := bench.lasting(low, high):
            time_row(f"Median, clips of {name}", ours[chosen].median, stock[chosen].median)
    error_row("read sentences", clips, ours.texts, stock.texts)
    load = ours.cpu_seconds / sum(clip.seconds for clip in clips)
    row("Core-seconds per second of speech", f"{load:.2f}", "", "", 0.6)
    for earlier in bench.runs[1:]:
        compare("read sentences", clips, ours, earlier)


def hurried(bench):
    ours = dictate(bench.desktop, bench.clips[QUARTER], release_after_s=0)
    time_row("Median, release at 0 ms", ours.median, bench.stock[QUARTER].median, goal=0.25)


def minute(bench):
    clips = recordings.trimmed(recordings.joined(bench.read))[:: bench.every]
    (ours, *others), usual = in_turn(bench.desktops, clips), bench.ours[bench.lasting(3, 15)]
    time_row("Median, one-minute dictations", ours.median, usual.median, "for 3 to 15 s", 1.5)
    error_row("one-minute dictations", clips, ours.texts, stock(bench.model, clips).texts)
    for earlier in others:
        compare("one-minute dictations", clips, ours, earlier)


def busy(bench):
    idle = bench.ours[QUARTER]
    hog = subprocess.Popen([sys.executable, "-c", "while True: pass"])
    try:
        loaded = dictate(bench.desktop, bench.clips[QUARTER])
    finally:
        end(hog)
    time_row("Median, one core kept busy", loaded.median, idle.median, "when idle", 2)


def job(bench):
    idle, desktop = bench.ours[QUARTER], bench.desktop
    sound = np.tile(np.concatenate([clip.audio for clip in bench.read]), 4)
    path = write_wav(desktop.root / "long.wav", sound, RATE)
    job_id = desktop.yazses("transcribe", path, "--background").stdout.strip()
    loaded = dictate(desktop, bench.clips[QUARTER])
    assert "running" in desktop.yazses("jobs", job_id).stdout
    desktop.yazses("jobs", job_id, "--cancel")
    time_row("Median, with a file job running", loaded.median, idle.median, "when idle", 1.5)


def noisy(bench):
    rain = [clip for clip in recordings.load(bench.folder / "nonspeech") if "rain" in clip.name]
    clips = recordings.noisy(bench.clips, rain)
    error_row("rain at 10 dB", clips, typed(clips), stock(bench.model, clips).texts)


def short(bench):
    clips = recordings.load(bench.folder / "short")
    right = (count_right(clips, texts) for texts in (typed(clips), stock(bench.model, clips).texts))
    row(f"One-word clips right, of {len(clips)}", *right, "", 30)


def nonspeech(bench):
    texts = typed(recordings.load(bench.folder / "nonspeech"))
    row(f"Sounds that type anything, of {len(texts)}", sum(map(bool, texts)), "", "", 0)


def peers(bench):
    clips, ours = bench.clips[QUARTER], bench.ours[QUARTER]
    for name, results in time_peers(clips, bench.desktop.root):
        if isinstance(results, str):
            row(f"{name} cannot run: {results}", "", "", "", "")
            continue
        peer = Run(*zip(*results, strict=True))
        time_row(f"Median beside {name}", ours.median, peer.median, "for the peer")
        errors = [f"{word_error(clips, run.texts):.1f}%" for run in (ours, peer)]
        row("Word error on those clips", errors[0], f"{errors[1]} for the peer", "", "")


PARTS = {
    part.__name__: part
    for part in (noisy, short, nonspeech, english, minute, busy, job, hurried, peers)
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="a folder with english, short and nonspeech")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS)[:-1])
    parser.add_argument("--before", type=Path, help="a set-up checkout to compare with")
    parser.add_argument("--every", type=int, default=1, help="use only every Nth clip")
    arguments = parser.parse_args()
    installed = [BIN, *([arguments.before / ".venv/bin"] if arguments.before else [])]
    with contextlib.ExitStack() as stack:
        rigs = [stack.enter_context(Desktop(programs=each)) for each in installed]
        bench = Bench(arguments.speech, [rig.up().start_daemon() for rig in rigs], arguments.every)
        heading("Measure", "YazSes", "Stock", "Ratio", "Goal")
        for name in arguments.parts:
            PARTS[name](bench)


if __name__ == "__main__":
    main()
