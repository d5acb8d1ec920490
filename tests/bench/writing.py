"""How well speech is written: `python -m tests.bench.writing [TEXTS] [--spoken]`.

TEXTS is a folder with `developer.tsv`, `disfluencies.tsv` and `corrections.tsv`. Every miss is
printed to standard error.
"""

import argparse
import csv
import statistics
import sys
import tempfile
import time
from pathlib import Path

import jiwer
from msgspec.structs import replace

from tests.bench.dictating import heading, row
from tests.rig import writing
from tests.rig.prompts import dictated
from tests.rig.speech import words
from yazses.text.names import Index, Names
from yazses.text.words import with_digits

VOICES = "af_heart", "am_michael", "bf_emma", "bm_george"


def share(name, pairs, goal):
    """Each pair is what came out and what was wanted."""
    misses = [(got, wanted) for got, wanted in pairs if got != wanted]
    for got, wanted in misses:
        print(f"  got    {got}\n  wanted {wanted}", file=sys.stderr)
    right = len(pairs) - len(misses)
    row(name, f"{right} of {len(pairs)}", f"{right / len(pairs):.1%}", goal)


def developer(name, cases, names):
    pairs = [(writing.typed(case.said, case.target, names), case.wanted) for case in cases]
    share(f"{name}, as text: exactly right", pairs, "90%")


def ordinary(name, sentences, names):
    pairs = [(writing.typed(sentence, "agent", names), sentence) for sentence in sentences]
    share(f"{name}: unchanged", pairs, "99%")


def disfluencies(rows):
    def pairs(*kinds):
        chosen = [each for each in rows if each["kind"] in kinds]
        return [(_compared(writing.typed(it["said"])), _compared(it["meant"])) for it in chosen]

    share("Fluent speech: unchanged but for numbers", pairs("fluent"), "97%")
    share("Hesitations, stutters and repeats: right", pairs("hesit", "stutter", "repeat"), "80%")


def corrections(rows):
    meant = [_compared(each["meant"]) for each in rows]
    without = jiwer.wer(meant, [_compared(each["said"]) for each in rows])
    with_it = jiwer.wer(meant, [_compared(writing.typed(each["said"])) for each in rows])
    result = f"{with_it:.1%}, against {without:.1%} with no clean-up"
    row("Self-corrections: word error", result, f"{1 - with_it / without:.0%} fewer", "33% fewer")


def speed(cases):
    said = " ".join(" ".join(case.said for case in cases if case.target == "agent").split()[:200])
    many = [
        f"{a}_{b}_{n}"
        for a, b in zip(said.split(), said.split()[1:101], strict=False)
        for n in range(50)
    ]
    situation = replace(writing.situation("agent"), names=Names(Index.of(many)))
    seconds = []
    for _ in range(50):
        start = time.perf_counter()
        writing.Interpreter().hear(said, situation)
        seconds.append(time.perf_counter() - start)
    row(
        "200 words with 5,000 names: time",
        "",
        f"{statistics.median(seconds) * 1e3:.1f} ms",
        "10 ms",
    )


def _compared(text):
    return " ".join(with_digits(tuple(words(text.replace("%", " percent"))), ["en"]))


def _rows(path):
    with path.open() as file:
        return [*csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, nargs="?")
    parser.add_argument("--sets", type=Path, nargs="+", default=[writing.DATA], metavar="FOLDER")
    parser.add_argument("--spoken", type=int, metavar="N", help="speak every Nth to the daemon")
    arguments = parser.parse_args()
    heading("Measure", "Count", "Result", "Goal")
    for folder in arguments.sets:
        with tempfile.TemporaryDirectory() as root:
            project = writing.project(Path(root, "project"), folder)
            cases, names = writing.cases(folder), writing.names_of(project)
            if arguments.texts and folder == writing.DATA:
                cases += writing.cases(arguments.texts)
            developer(f"Developers' sentences ({folder.name})", cases, names)
            ordinary(f"Ordinary sentences ({folder.name})", writing.sentences(folder), names)
            if arguments.spoken:
                pairs = dictated(cases[:: arguments.spoken], project, VOICES)
                share("The same, spoken to the daemon: exactly right", pairs, "70%")
    if arguments.texts:
        disfluencies(_rows(arguments.texts / "disfluencies.tsv"))
        corrections(_rows(arguments.texts / "corrections.tsv"))
    speed(writing.cases(writing.DATA))


if __name__ == "__main__":
    main()
