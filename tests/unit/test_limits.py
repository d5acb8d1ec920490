"""`design/manual/limits.md` is true of the code."""

import importlib
import json
import re
import tracemalloc
from pathlib import Path

import pytest

from yazses import nesting
from yazses.text.vocabulary import Vocabulary

PAGE = (Path(__file__).parents[2] / "design/manual/limits.md").read_text()
ROWS = [line.strip("| ").split(" | ") for line in PAGE.splitlines() if line.startswith("| ")][1:]
UNITS = {"MiB": 1 << 20, "GiB": 1 << 30}


@pytest.mark.parametrize(("stated", "constant"), [(row[1], row[-1].strip("`")) for row in ROWS])
def test_the_table_has_the_codes_value(stated, constant):
    module, _, name = constant.rpartition(".")
    number, unit = re.match(r"([\d,]+) ?(\w*)", stated).groups()
    value = int(number.replace(",", "")) * UNITS.get(unit, 1)
    assert getattr(importlib.import_module(f"yazses.{module}"), name) == value


def test_only_brackets_outside_strings_are_nesting():
    inside = json.dumps(['\\"' + "[" * 100, "\\", "]" * 100]).encode()
    deepest = b"[" * (nesting.DEEPEST - 1) + inside + b"]" * (nesting.DEEPEST - 1)
    assert nesting.shallow(deepest) == deepest
    with pytest.raises(ValueError, match="too deeply"):
        nesting.shallow(b'["]]",' + deepest + b"]")


def test_a_large_vocabulary_is_searched_in_little_memory():
    words = Vocabulary([*(f"term{number}" for number in range(30_000)), "Grafana"])
    tracemalloc.start()
    try:
        suggested = words.suggest(" ".join(["graph ana", *(f"w{number}" for number in range(60))]))
        _now, most = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert {each.term for each in suggested} == {"Grafana"} and most < 30e6
