"""Files beside faster-whisper: word error, speed, languages, memory, speakers and dictation."""

import argparse
import json
import subprocess
import time
import wave
from dataclasses import replace
from functools import cached_property
from itertools import cycle
from pathlib import Path

import numpy as np
import psutil
from faster_whisper import BatchedInferencePipeline, WhisperModel

from tests.bench.dictating import dictate, heading, ms, row
from tests.rig import recordings, speech
from tests.rig.desktop import BIN, Desktop
from tests.rig.recordings import RATE, Recording, word_error
from tests.rig.sound import write_wav

COLUMNS = "Measure", "YazSes", "`--model base`", "Stock", "Batched", "Goal"
BASE = "--model", "base"


class Bench:
    def __init__(self, folder, desktop, spoken_s):
        self.folder, self.desktop, self.spoken_s = folder, desktop, spoken_s
        self.english = recordings.load(folder / "english")

    @cached_property
    def peers(self):
        model = WhisperModel(str(speech.model_folder()), compute_type="int8")
        list(model.transcribe(self.english[0].audio)[0])
        return model, BatchedInferencePipeline(model)

    def saved(self, clip):
        return write_wav((self.desktop.root / clip.name).with_suffix(".wav"), clip.audio, RATE)

    def ours(self, path, *options):
        """Return the seconds and the JSON. Nobody is told the language, here or in `theirs`."""
        start = time.perf_counter()
        done = self.desktop.yazses("transcribe", path, "--format", "json", *options)
        assert done.returncode == 0, done.stderr
        return time.perf_counter() - start, json.loads(done.stdout)

    def each_way(self, clips):
        """For each column, return the seconds and the texts. Every model is warm."""
        runs = []
        for options in ((), BASE):
            self.ours(self.saved(self.english[0]), *options)
            timed = [self.ours(self.saved(clip), *options) for clip in clips]
            runs.append([(seconds, heard["text"]) for seconds, heard in timed])
        runs += [[theirs(peer, clip.audio) for clip in clips] for peer in self.peers]
        return [(sum(seconds for seconds, _ in run), [text for _, text in run]) for run in runs]


def theirs(peer, audio):
    start = time.perf_counter()
    text = "".join(segment.text for segment in peer.transcribe(audio)[0])
    return time.perf_counter() - start, text


def joined(clips, seconds):
    parts = []
    for clip in cycle(clips):
        if sum(part.seconds for part in parts) >= seconds:
            break
        parts.append(clip)
    audio = np.concatenate([part.audio for part in parts])
    reference = " ".join(part.reference for part in parts)
    return Recording("joined", "", reference, audio, clips[0].language)


def error_row(measure, clips, runs, goal):
    row(measure, *(f"{word_error(clips, texts):.1f}%" for _, texts in runs), goal)


def english(bench):
    runs = bench.each_way(clips := [joined(bench.english, 600)])
    error_row("Word error, ten minutes of `english`", clips, runs, "Half of stock")
    row("Time for those ten minutes", *(f"{seconds:.1f} s" for seconds, _ in runs), "Stock's")


def languages(bench):
    clips = [replace(it, language="other") for it in recordings.load(bench.folder / "languages")]
    error_row("Word error, `languages`, each clip alone", clips, bench.each_way(clips), "6%")
    in_turn = [clip for start in range(5) for clip in clips[start::5]]
    for name, order in (("by language", clips), ("a new language at each clip", in_turn)):
        whole = [joined(order, sum(clip.seconds for clip in clips) - 0.1)]
        error_row(f"The same, joined, {name}", whole, bench.each_way(whole), "9%")


def memory(bench):
    """Each hour begins with `spoken_s` of speech, and is silent for the rest."""
    hour = np.resize(joined(bench.english, bench.spoken_s).audio, bench.spoken_s * RATE)
    frames = (np.pad(hour, (0, 3600 * RATE - len(hour))) * 32767).astype("<i2").tobytes()
    peaks = []
    for hours in (1, 10):
        with wave.open(str(path := bench.desktop.root / "long.wav"), "wb") as out:
            out.setparams((1, 2, RATE, 0, "NONE", ""))
            for _ in range(hours):
                out.writeframes(frames)
        bench.desktop.start_daemon()
        bench.ours(bench.saved(bench.english[0]))
        processes = [daemon := psutil.Process(bench.desktop.daemon.pid), *daemon.children()]
        for process in processes:  # Loading the models must not set the peak.
            Path(f"/proc/{process.pid}/clear_refs").write_text("5")
        assert bench.ours(path)[1]["duration"] == 3600 * hours
        peaks.append(sum(map(peak_megabytes, processes)))
        path.unlink()
    found = f"{peaks[1]:.0f} MB against {peaks[0]:.0f} MB ({peaks[1] / peaks[0] - 1:+.1%})"
    row("Peak memory, ten hours against one", found, "", "", "", "10%")


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def dictation(bench):
    desktop, clips = bench.desktop, recordings.trimmed(bench.english[::6])
    idle = dictate(desktop, clips).median
    path = bench.saved(joined(bench.english, 3600))
    job = desktop.yazses("transcribe", path, "--background").stdout.strip()
    time.sleep(10)  # The job is to be decoding, not loading its models.
    loaded = dictate(desktop, clips).median
    assert "running" in desktop.yazses("jobs", job).stdout
    desktop.yazses("jobs", job, "--cancel")
    found = f"{ms(loaded)} against {ms(idle)} ({loaded / idle - 1:+.0%})"
    row("Median latency of a dictation, during a job against idle", found, "", "", "", "25%")


def speakers(bench):
    """This prints a table of its own, and needs a package that the tests do not."""
    print(flush=True)
    uv = BIN / "uv", "run", "--quiet", "--no-project", "--python", BIN / "python"
    command = *uv, "--with", "pyannote.metrics", "python", "-m", "tests.bench.speakers"
    folders = bench.folder / "meetings", "--built-from", bench.folder / "english"
    subprocess.run([*command, *folders], check=True)


def main():
    parts = {part.__name__: part for part in (english, languages, memory, dictation, speakers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="the folder with the sets of recordings")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--spoken", type=int, default=60, help="seconds of speech in each hour")
    arguments = parser.parse_args()
    with Desktop() as desktop:
        bench = Bench(arguments.speech, desktop.up().start_daemon(), arguments.spoken)
        heading(*COLUMNS)
        for name in arguments.parts:
            parts[name](bench)


if __name__ == "__main__":
    main()
