"""Play clips into a held key, and time what comes out."""

import contextlib
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import psutil

from tests.rig.desktop import Desktop
from tests.rig.recordings import RATE
from tests.rig.sound import write_wav

SIDE_BY_SIDE = 3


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

    def __getitem__(self, indexes):
        return Run(*(list(np.array(each)[indexes]) for each in (self.texts, self.seconds)))


def dictate(desktop, clips, release_after_s=0.2):
    run, daemon = Run(), psutil.Process(desktop.daemon.pid)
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


def in_turn(desktops, clips):
    """Each clip on each desktop before the next clip, so that a slow minute weighs on all.

    Whichever desktop gets a clip first is about a fifth slower, so they take turns at that too.
    """
    runs = [Run() for _ in desktops]
    turns = list(zip(runs, desktops, strict=True))
    for clip in clips:
        turns.reverse()
        for run, desktop in turns:
            one = dictate(desktop, [clip])
            run.texts += one.texts
            run.seconds += one.seconds
            run.cpu_seconds += one.cpu_seconds
    return runs


def typed(clips, vocabulary=(), **settings):
    """Where only the words count, several desktops share the clips."""
    with contextlib.ExitStack() as stack, ThreadPoolExecutor() as pool:
        rigs = [stack.enter_context(Desktop()).up() for _ in range(SIDE_BY_SIDE)]
        for rig in rigs:
            rig.config_dir.mkdir()
            (rig.config_dir / "vocabulary.txt").write_text("\n".join(vocabulary))
        desktops = list(pool.map(lambda rig: rig.start_daemon(**settings), rigs))
        shares = [clips[start::SIDE_BY_SIDE] for start in range(SIDE_BY_SIDE)]
        runs = list(pool.map(dictate, desktops, shares))
    return [runs[at % SIDE_BY_SIDE].texts[at // SIDE_BY_SIDE] for at in range(len(clips))]


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def heading(*cells):
    row(*cells)
    print("|---" * len(cells) + "|")


def ms(seconds):
    return f"{seconds * 1e3:.0f} ms"
