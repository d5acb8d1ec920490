"""A long file's speed and word error beside faster-whisper, and its memory beside a longer one."""

import argparse
import time
import wave
from itertools import cycle
from pathlib import Path

import numpy as np
import psutil
from faster_whisper import BatchedInferencePipeline, WhisperModel

from tests.bench.dictating import heading, row
from tests.rig import recordings, speech
from tests.rig.desktop import Desktop
from tests.rig.recordings import RATE, Recording, word_error
from tests.rig.sound import read_audio, write_wav


def joined(clips, minutes, path):
    parts = []
    for clip in cycle(clips):
        if sum(part.seconds for part in parts) >= 60 * minutes:
            break
        parts.append(clip)
    audio = np.concatenate([part.audio for part in parts])
    write_wav(path, audio, RATE)
    return Recording(path, "", " ".join(part.reference for part in parts), audio)


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def ours(desktop, path):
    """Seconds, words, and the peaks of worker and daemon. Both are warm, their peaks reset."""
    desktop.start_daemon().yazses("transcribe", speech.spoken("Warm up."))
    processes = [daemon := psutil.Process(desktop.daemon.pid), *daemon.children()]
    for process in processes:
        Path(f"/proc/{process.pid}/clear_refs").write_text("5")
    start = time.perf_counter()
    text = desktop.yazses("transcribe", path, "--language", "en").stdout
    return time.perf_counter() - start, text, sum(map(peak_megabytes, processes))


def theirs(transcribe, path):
    start = time.perf_counter()
    text = "".join(segment.text for segment in transcribe(read_audio(path), language="en")[0])
    return time.perf_counter() - start, text


def repeated(path, times):
    with wave.open(str(path)) as short, wave.open(str(long := path.with_stem("long")), "wb") as out:
        out.setparams(short.getparams())
        frames = short.readframes(short.getnframes())
        for _ in range(times):
            out.writeframes(frames)
    return long


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="a folder with english")
    parser.add_argument("--long", action="store_true", help="also 100 minutes, for its memory")
    arguments = parser.parse_args()
    clips = recordings.load(arguments.speech / "english")
    model = WhisperModel(str(speech.model_folder()), compute_type="int8")
    theirs(model.transcribe, speech.spoken("Warm up."))
    with Desktop() as desktop:
        talk = joined(clips, 10, desktop.root / "talk.wav")
        seconds, text, peak = ours(desktop, talk.name)
        heading("10 minutes", "Time", "Against YazSes", "Word error", "Peak memory")
        row(
            "YazSes", f"{seconds:.0f} s", "", f"{word_error([talk], [text]):.1f}%", f"{peak:.0f} MB"
        )
        for name, peer in (("Stock", model), ("Batched", BatchedInferencePipeline(model))):
            taken, text = theirs(peer.transcribe, talk.name)
            error = word_error([talk], [text])
            row(name, f"{taken:.0f} s", f"{taken / seconds:.2f}", f"{error:.1f}%", "")
        if not arguments.long:
            return
        taken, text, long_peak = ours(desktop, repeated(talk.name, 10))
        talk.reference = " ".join([talk.reference] * 10)
        error, growth = word_error([talk], [text]), long_peak / peak - 1
        memory = f"{long_peak:.0f} MB ({growth:+.0%})"
        row("YazSes, 100 minutes", f"{taken:.0f} s", "", f"{error:.1f}%", memory)


if __name__ == "__main__":
    main()
