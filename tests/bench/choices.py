"""What each choice of model costs and gives, on one-minute dictations."""

import argparse
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from tests.bench.dictating import dictate, heading, ms, row
from tests.rig import recordings, speech
from tests.rig.desktop import Desktop

CHOICES = {
    "`tiny`": {"stt_model": "tiny"},
    "`base`": {"stt_model": "base"},
    "`base.en`": {"stt_model": "base.en"},
    "`base`, revised by `small`": {"stt_model": "base", "stt_reviser": "small"},
    "`small`": {"stt_model": "small"},
}


def measure(name, clips):
    with Desktop() as desktop:
        run = dictate(desktop.up().start_daemon(**CHOICES[name]), clips)
        resident = psutil.Process(desktop.daemon.pid).memory_info().rss
    error = recordings.word_error(clips, run.texts)
    load = run.cpu_seconds / sum(clip.seconds for clip in clips)
    return name, f"{error:.1f}%", ms(run.median), f"{load:.2f}", f"{resident / 1e6:.0f} MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="a folder with english")
    parser.add_argument("--every", type=int, default=1, help="use only every Nth dictation")
    parser.add_argument("--at-once", type=int, default=1, help="choices to run side by side")
    arguments = parser.parse_args()
    read = recordings.load(arguments.speech / "english")
    clips = recordings.trimmed(recordings.joined(read))[:: arguments.every]
    for settings in CHOICES.values():
        speech.model_folder(settings["stt_model"])
    heading("Choice", "Word error", "Median latency", "Core-seconds per second", "Resident")
    with ThreadPoolExecutor(arguments.at_once) as pool:
        for cells in pool.map(lambda name: measure(name, clips), CHOICES):
            row(*cells)


if __name__ == "__main__":
    main()
