"""From the release to the last character in a real terminal, beside stock faster-whisper."""

import argparse
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil
from faster_whisper import WhisperModel

from tests.rig import recordings, speech
from tests.rig.desktop import Desktop
from tests.rig.processes import end
from tests.rig.recordings import RATE, count_right, word_error
from tests.rig.sound import write_wav


@dataclass
class Run:
    texts: list = field(default_factory=list)
    seconds: list = field(default_factory=list)
    cpu_seconds: float = 0.0

    @property
    def median(self):
        return np.nanmedian(self.seconds)

    @property
    def p95(self):
        return np.nanpercentile(self.seconds, 95)


class Bench:
    def __init__(self, folder, desktop, every):
        self.folder, self.desktop, self.every = folder, desktop, every
        self.stock_model = WhisperModel(str(speech.model_folder("base")), compute_type="int8")
        self.read = recordings.load(folder / "english")
        self.english = recordings.trimmed(self.read)[::every]
        self.stock(self.english[:1])

    def stock(self, clips):
        run = Run()
        for clip in clips:
            start = time.perf_counter()
            segments, _ = self.stock_model.transcribe(clip.audio, language="en")
            run.texts.append("".join(segment.text for segment in segments))
            run.seconds.append(time.perf_counter() - start)
        return run

    def dictate(self, clips, release_after_s=0.2):
        desktop, run = self.desktop, Run()
        daemon = psutil.Process(desktop.daemon.pid)
        run.cpu_seconds -= sum(daemon.cpu_times()[:2])
        for clip in clips:
            path = write_wav(desktop.root / "clip.wav", clip.audio, RATE)
            desktop.screen.tap("Shift_L")
            desktop.terminal.clear()
            desktop.press()
            desktop.sound.say(path)
            time.sleep(release_after_s)
            released = desktop.release()
            time.sleep(0.5)  # Asking for the status would take CPU from the decode.
            run.texts.append(desktop.typed())
            reads = desktop.terminal.reads()
            run.seconds.append(reads[-1][0] - released if reads else np.nan)
            print(f"{clip.name} {run.seconds[-1]:.3f} {run.texts[-1]}", file=sys.stderr)
        run.cpu_seconds += sum(daemon.cpu_times()[:2])
        return run


def row(measure, ours, stock="", ratio=""):
    print(f"| {measure} | {ours} | {stock} | {ratio} |", flush=True)


def time_row(measure, ours, stock):
    row(measure, f"{ours * 1e3:.0f} ms", f"{stock * 1e3:.0f} ms", f"{ours / stock:.2f}")


def error_row(measure, clips, ours, stock):
    errors = word_error(clips, ours.texts), word_error(clips, stock.texts)
    row(f"Word error, {measure}", *(f"{error:.1f}%" for error in errors))


def english(bench):
    clips = bench.english
    ours, stock = bench.dictate(clips), bench.stock(clips)
    time_row("Median, release 200 ms after speech", ours.median, stock.median)
    time_row("95th percentile", ours.p95, stock.p95)
    for name, low, high in (("under 3 s", 0, 3), ("3 to 15 s", 3, 15), ("over 15 s", 15, 60)):
        if chosen := [index for index, clip in enumerate(clips) if low <= clip.seconds < high]:
            medians = (np.nanmedian(np.take(run.seconds, chosen)) for run in (ours, stock))
            time_row(f"Median, clips of {name}", *medians)
    error_row("read sentences", clips, ours, stock)
    row(
        "Core-seconds per second of speech",
        f"{ours.cpu_seconds / sum(c.seconds for c in clips):.2f}",
    )


def short(bench):
    clips = recordings.load(bench.folder / "short")[:: bench.every]
    right = (count_right(clips, run(clips).texts) for run in (bench.dictate, bench.stock))
    row(f"One-word clips right, of {len(clips)}", *right)


def nonspeech(bench):
    clips = recordings.load(bench.folder / "nonspeech")[:: bench.every]
    row(f"Sounds that type anything, of {len(clips)}", sum(map(bool, bench.dictate(clips).texts)))


def hurried(bench):
    ours, stock = bench.dictate(bench.english, 0), bench.stock(bench.english)
    time_row("Median, release at 0 ms", ours.median, stock.median)
    error_row("release at 0 ms", bench.english, ours, stock)


def minute(bench):
    clips = recordings.trimmed(recordings.joined(bench.read))[:: bench.every]
    ours, stock = bench.dictate(clips), bench.stock(clips)
    time_row("Median, one-minute dictations", ours.median, stock.median)
    error_row("one-minute dictations", clips, ours, stock)


def noisy(bench):
    rain = [clip for clip in recordings.load(bench.folder / "nonspeech") if "rain" in clip.name]
    clips = recordings.noisy(bench.english, rain)
    error_row("rain at 10 dB", clips, bench.dictate(clips), bench.stock(clips))


def busy(bench):
    clips = bench.english[::4]
    idle = bench.dictate(clips)
    hog = subprocess.Popen([sys.executable, "-c", "while True: pass"])
    try:
        loaded = bench.dictate(clips)
    finally:
        end(hog)
    ratio = f"{loaded.median / idle.median:.2f} of idle"
    row("Median with one core busy", f"{loaded.median * 1e3:.0f} ms", "", ratio)


PARTS = {part.__name__: part for part in (english, short, nonspeech, hurried, minute, noisy, busy)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="a folder with english, short and nonspeech")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS)[:3])
    parser.add_argument("--every", type=int, default=1, help="use only every Nth clip")
    parser.add_argument("--model", default="base", help="ours; stock is always base")
    arguments = parser.parse_args()
    with Desktop() as desktop:
        desktop.up().start_daemon(stt_model=arguments.model)
        bench = Bench(arguments.speech, desktop, arguments.every)
        print("| Measure | YazSes | Stock | Ratio |\n|---|---|---|---|")
        for name in arguments.parts:
            PARTS[name](bench)


if __name__ == "__main__":
    main()
