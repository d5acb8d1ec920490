"""What a repository's names cost: `python -m tests.bench.names [--prose REPOSITORY]`.

By itself it prints the time and the memory that indexing a generated repository takes. With
`--prose` it speaks ordinary prompts, and prints those that a real repository's names change.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec

from tests.rig import recognising
from tests.rig.sound import read_audio
from tests.rig.speech import spoken
from yazses.config.indexer import index
from yazses.recognition.engine import Context
from yazses.recognition.transcript import Transcript
from yazses.text.names import Index, Names
from yazses.text.vocabulary import Vocabulary

PROMPTS = (Path(__file__).parents[1] / "data/prompts.txt").read_text().splitlines()[1:]
SYLLABLES = [first + vowel for first in "bdfgklmnprstvz" for vowel in "aeiou"]
IGNORED = [pattern.format(n) for n in range(25) for pattern in ("*.tmp{}", "out{}/", "/gen{}/**")]
FILES_IN_A_FOLDER = 25
MEASURED = """
import runpy, sys
runpy.run_module("yazses.config.indexer", run_name="__main__")
sys.stderr.write(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
"""The child reports its own peak, as `wait4` would count this process's memory into it."""


def make_repository(root, files=50_000):
    """Fill `root` with a git repository of source files of about 3 kB, the same on every run."""
    chance = random.Random(0)
    words = ["".join(chance.choices(SYLLABLES, k=3)) for _ in range(2000)]
    names = ["_".join(chance.choices(words, k=chance.choice((2, 3)))) for _ in range(4 * files)]
    shape = "def {}({}):\n    # This is what it does, and why.\n    return {}({}, 1)\n\n\n"
    functions = [shape.format(*chance.choices(names, k=4)) for _ in range(files)]
    subprocess.run(["git", "init", "--quiet", root], check=True)
    (root / ".gitignore").write_text("\n".join(IGNORED))
    for number in range(files):
        package, module = divmod(number // FILES_IN_A_FOLDER, 40)
        (folder := root / f"package{package}/module{module}").mkdir(parents=True, exist_ok=True)
        (folder / f"{names[number]}.py").write_text("".join(chance.choices(functions, k=22)))
    return root


def cost(root):
    started, before = time.monotonic(), os.times()
    done = subprocess.run([sys.executable, "-c", MEASURED, root], capture_output=True, check=True)
    seconds, after = time.monotonic() - started, os.times()
    cpu_s = sum(after[2:4]) - sum(before[2:4])
    print(f"Indexing: {seconds:.1f} s, with {cpu_s:.1f} s of CPU (goal: under 10 s)")
    print(f"Peak memory: {int(done.stderr) * 1024 / 1e6:.0f} MB (goal: under 100 MB)")
    started = time.thread_time()
    names = Names(msgspec.json.decode(done.stdout, type=Index))
    print(f"The daemon takes in {len(names):,} names in {_ms_since(started):.1f} ms")
    started = time.thread_time()
    for prompt in PROMPTS:
        names.suggest(prompt, Vocabulary())
    print(f"It searches them for a whole prompt in {_ms_since(started) / len(PROMPTS):.1f} ms")


def prose(root, every):
    """Speak one prompt in `every`, and each one whose own text brings up a name."""
    found = index(root)
    names, as_terms = Names(found), Vocabulary(found.names)
    ways = {
        "the repository's names": lambda text: names.suggest(text, Vocabulary()),
        "the same names as terms of the user's": as_terms.suggest,
    }
    at_risk = [prompt for prompt in PROMPTS if names.suggest(prompt, Vocabulary())]
    print(f"{len(names):,} names; {len(at_risk)} of {len(PROMPTS)} written prompts bring one up")
    sounds = [read_audio(spoken(prompt)) for prompt in dict.fromkeys(PROMPTS[::every] + at_risk)]
    engine = recognising.engine("parakeet")
    plain = [hear(engine, sound, Vocabulary().suggest) for sound in sounds]
    for way, suggest in ways.items():
        changed = [
            f"  {before} -> {after}"
            for sound, before in zip(sounds, plain, strict=True)
            if suggest(before) and (after := hear(engine, sound, suggest)) != before
        ]
        print(f"{len(changed)} of {len(sounds)} spoken prompts are changed by {way}")
        print(*changed, sep="\n")


def hear(engine, sound, suggest):
    transcript = Transcript(Context("en", suggest_terms=suggest))
    return recognising.transcribe(engine, sound, transcript).text


def _ms_since(started):
    return (time.thread_time() - started) * 1e3


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=50_000)
    parser.add_argument("--prose", type=Path, metavar="REPOSITORY")
    parser.add_argument("--every", type=int, default=1, help="speak one prompt in this many")
    arguments = parser.parse_args()
    if arguments.prose:
        prose(arguments.prose.resolve(), arguments.every)
    else:
        with tempfile.TemporaryDirectory() as folder:
            cost(make_repository(Path(folder) / "generated", arguments.files))


if __name__ == "__main__":
    main()
