"""What each choice of model costs and gives, and the goals that tell them apart."""

import argparse
import time
from pathlib import Path

import psutil

from tests.bench.dictating import dictate, heading, ms, row, typed
from tests.rig import recordings, speech
from tests.rig.desktop import Desktop
from tests.rig.recordings import word_error
from yazses.daemon.memory import TRIM_DELAY_S

CHOICES = {
    "`small`": {"stt_model": "small"},
    "`base`, revised by `small`": {"stt_model": "base", "stt_reviser": "small"},
    "`base.en`": {"stt_model": "base.en"},
    "`base`": {"stt_model": "base"},
    "`tiny`": {"stt_model": "tiny"},
}


def measure(settings, sentences, minutes, sounds):
    speech.model_folder(settings["stt_model"])
    with Desktop() as desktop:
        desktop.up().start_daemon(**settings)
        short, long = dictate(desktop, sentences), dictate(desktop, minutes)
        time.sleep(TRIM_DELAY_S + 1)
        resident = psutil.Process(desktop.daemon.pid).memory_info().rss
    return (
        f"{word_error(sentences, short.texts):.1f}%, {word_error(minutes, long.texts):.1f}%",
        f"{ms(short.median)}, {ms(long.median)}",
        f"{long.median / short.median:.2f}",
        f"{long.cpu_seconds / sum(clip.seconds for clip in minutes):.2f}",
        sum(map(bool, typed(sounds, **settings))),
        f"{resident / 1e6:.0f} MB",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="a folder with english and nonspeech")
    parser.add_argument("--every", type=int, default=1, help="use only every Nth clip")
    arguments = parser.parse_args()
    read = recordings.load(arguments.speech / "english")
    sets = (
        [clip for clip in recordings.trimmed(read) if 3 <= clip.seconds < 15][::3],
        recordings.trimmed(recordings.joined(read)),
        recordings.load(arguments.speech / "nonspeech"),
    )
    times = "Median latency", "Minute against sentence", "Core-seconds per second"
    heading("Choice", "Word error", *times, "Sounds that type", "Resident at rest")
    for name, settings in CHOICES.items():
        row(name, *measure(settings, *(clips[:: arguments.every] for clips in sets)))


if __name__ == "__main__":
    main()
