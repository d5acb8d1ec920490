"""Each fuzz target, briefly and from a fixed seed."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from fuzz.seeds import TARGETS

RUNS = 500


@pytest.mark.parametrize("target", TARGETS)
def test_a_short_run_finds_nothing(target, tmp_path):
    options = f"--runs={RUNS}", "--seed=1", f"--into={tmp_path}"
    run = subprocess.run(
        [sys.executable, "-m", "fuzz", target, *options],
        cwd=Path(__file__).parents[3],
        env=os.environ | {"PYTHONHASHSEED": "0"},
        capture_output=True,
        text=True,
    )
    assert run.stdout.startswith(f"{target}: {RUNS} inputs"), run.stdout + run.stderr
