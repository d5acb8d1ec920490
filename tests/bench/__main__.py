"""Print every table of design/internals/performance.md, in one run."""

import argparse
import contextlib
import subprocess
import sys
from pathlib import Path

from tests.bench import accuracy, latency, targets
from tests.bench.bench import COLUMNS, Bench
from tests.bench.dictating import heading
from tests.rig.desktop import BIN, Desktop

DICTATION = {
    part.__name__: part
    for part in (
        *(latency.english, latency.minute, latency.hurried, latency.busy, latency.job),
        *(targets.finding, targets.pasting, targets.indexing),
        *(latency.rest, accuracy.rain, accuracy.other_speakers, accuracy.languages),
        *(accuracy.words, accuracy.sounds, accuracy.vocabulary, latency.peers),
    )
}
OTHER_TABLES = "files", "footprint", "bridge", "hooks", "names", "writing", "comfort"


def dictation(arguments, parts):
    installed = [BIN, *([arguments.before / ".venv/bin"] if arguments.before else [])]
    settings = {"stt_model": arguments.model} if arguments.model else {}
    with contextlib.ExitStack() as stack:
        rigs = [stack.enter_context(Desktop(programs=each)) for each in installed]
        desktops = [rig.up().start_daemon(**settings) for rig in rigs]
        bench = Bench(arguments.speech, desktops, arguments.every, settings)
        heading(*COLUMNS)
        for name in parts:
            DICTATION[name](bench)


def main():
    every_part = [*DICTATION, *OTHER_TABLES]
    usual = [name for name in every_part if name != "peers"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="the folder with the sets of recordings")
    parser.add_argument("--parts", nargs="+", choices=every_part, default=usual)
    parser.add_argument("--every", type=int, default=1, help="use only every Nth clip")
    parser.add_argument("--model", help="dictate with this `stt.model`")
    parser.add_argument("--before", type=Path, help="a set-up checkout to compare with")
    arguments = parser.parse_args()
    if parts := [name for name in arguments.parts if name in DICTATION]:
        dictation(arguments, parts)
    for name in OTHER_TABLES:
        if name in arguments.parts:
            print(flush=True)
            texts = arguments.speech.with_name("text")
            writing = [*[texts] * texts.is_dir(), "--spoken", str(arguments.every)]
            comfort = [arguments.speech, "--every", str(arguments.every)]
            options = {"files": [arguments.speech], "writing": writing, "comfort": comfort}
            options = options.get(name, [])
            subprocess.run([sys.executable, "-m", f"tests.bench.{name}", *options], check=True)


if __name__ == "__main__":
    main()
