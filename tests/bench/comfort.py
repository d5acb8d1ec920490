"""The table for all-day use: the overlay, live words, continuous dictation and the history."""

import argparse
import contextlib
import json
import random
import subprocess
import threading
import time
from pathlib import Path

import numpy as np
import pytest

from tests.bench import continuous
from tests.bench.dictating import heading, in_turn, ms, row
from tests.rig import overlay, recordings
from tests.rig.desktop import BIN, Desktop
from tests.rig.processes import wait_until
from tests.rig.sound import write_wav
from yazses import wire
from yazses.faults import YazsesError
from yazses.history.store import Store

HIDDEN_S = 10
STORED = 100_000
PROMPTS = Path(__file__).parents[1] / "data/prompts.txt"


def with_overlay(folder, every):
    """Two daemons take turns, and one has the overlay. A short run takes the shortest clips."""
    clips = sorted(
        recordings.trimmed(recordings.load(folder / "english")), key=lambda it: it.seconds
    )
    clips = clips[: len(clips) // every]
    with contextlib.ExitStack() as stack:
        rigs = [stack.enter_context(Desktop()).up() for _ in range(2)]
        shown, plain = rigs[0].start_daemon(), rigs[1].start_daemon(feedback_overlay="false")
        wait_until(lambda: overlay.is_following(shown), "the overlay")
        process = overlay.process(shown)
        start_s = sum(process.cpu_times()[:2])
        ours, usual = in_turn([shown, plain], clips)
        used_s = sum(process.cpu_times()[:2]) - start_s
        ratio = f"{ours.median / usual.median:.2f} of the run without ({ms(usual.median)})"
        row(
            f"Latency with the overlay, median of {len(clips)}", f"{ms(ours.median)}, {ratio}", 1.05
        )
        load = used_s / sum(clip.seconds for clip in clips)
        row("Its core-seconds per second of speech", f"{load:.3f}", "")
        row("Its resident memory", f"{process.memory_info().rss / 1e6:.0f} MB", "80 MB")
        wait_until(lambda: not overlay.window(shown.screen), "the overlay to go")
        time.sleep(2)
        before = _nanoseconds(process)
        time.sleep(HIDDEN_S)
        row(f"Its CPU time in {HIDDEN_S} s hidden", ms((_nanoseconds(process) - before) / 1e9), 0)


def live_words(folder, every):
    """A word's delay runs from its end in the recording to the first draft with that many words."""
    clips, delays = recordings.trimmed(recordings.load(folder / "english"))[::every], []
    with Desktop() as desk:
        desk.up().start_daemon()
        paths = [write_wav(desk.root / f"{it.name}.wav", it.audio, recordings.RATE) for it in clips]
        ends = [_word_ends(desk, path) for path in paths]
        drafts = []
        threading.Thread(target=_note_drafts, args=(desk, drafts), daemon=True).start()
        for path, clip, times in zip(paths, clips, ends, strict=True):
            desk.press()
            drafts.clear()
            desk.sound.say(path)
            began = time.monotonic() - clip.seconds
            time.sleep(1)
            desk.release()
            desk.typed()
            for count, end in enumerate(times, 1):
                delays += [when - began - end for when, words in drafts if words >= count][:1]
    for name, share in (("median", 50), ("95th percentile", 95)):
        measure = f"Live words behind the speech, {name} of {len(delays)}"
        row(measure, f"{np.percentile(delays, share):.2f} s", "1.5 s")
    row("Those within 1.5 s", f"{np.mean(np.array(delays) < 1.5):.0%}", "")


def history(_folder, _every):
    chance, prompts, now = random.Random(0), PROMPTS.read_text().splitlines(), time.time()
    texts = (" ".join(chance.sample(prompts, 2)) for _ in range(STORED))
    entries = [
        wire.PastDictation(
            int(now * 1e3) - STORED + at, now, text, text.lower(), True, "foot", "sh"
        )
        for at, text in enumerate(texts)
    ]
    entries[0].text = "The only zeppelin."
    with Desktop() as desk, pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", desk.env["XDG_STATE_HOME"])
        Store().save(entries, 30)
        desk.start_daemon(history_days=30, stt_model="base")
        command = BIN / "yazses", "history", "--search", "zeppelin"
        for name, search in (
            ("on the socket", lambda: desk.client.history("zeppelin")),
            ("as a command", lambda: subprocess.check_output(command, env=desk.env)),
        ):
            seconds = np.median([_timed(search) for _ in range(9)])
            row(f"Finding the oldest of {STORED:,} dictations, {name}", ms(seconds), "200 ms")


def _word_ends(desktop, path):
    done = desktop.yazses("transcribe", path, "--format", "json", "--word-times")
    return [word["end"] for each in json.loads(done.stdout)["segments"] for word in each["words"]]


def _timed(search):
    start = time.perf_counter()
    assert search()
    return time.perf_counter() - start


def _nanoseconds(process):
    tasks = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
    return sum(int(task.read_text().split()[0]) for task in tasks)


def _note_drafts(desktop, drafts):
    with contextlib.suppress(YazsesError):
        for status in desktop.client.follow(live=True):
            drafts.append((time.monotonic(), len(status.words.split())))


PARTS = {
    part.__name__: part
    for part in (with_overlay, live_words, history, continuous.speech, continuous.sounds)
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="the folder with the sets of recordings")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--every", type=int, default=1, help="make each part N times shorter")
    arguments = parser.parse_args()
    heading("Measure", "Result", "Goal")
    for name in arguments.parts:
        PARTS[name](arguments.speech, arguments.every)


if __name__ == "__main__":
    main()
