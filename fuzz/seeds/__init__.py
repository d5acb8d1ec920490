"""Model-written first inputs: a file for each target, a seed a line, with Python's escapes."""

import codecs
from pathlib import Path

FOLDER = Path(__file__).parent
TARGETS = sorted(file.stem for file in FOLDER.glob("*.txt"))


def of(target):
    lines = (FOLDER / f"{target}.txt").read_bytes().splitlines()
    return [codecs.escape_decode(line)[0] for line in lines]
