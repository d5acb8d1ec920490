"""Run the fuzz targets one after another. Exits with 1 if any finds a fault."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from fuzz.seeds import TARGETS

ROOT = Path(__file__).parents[1]


def main():
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"default: {' '.join(TARGETS)}")
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    parser.add_argument("--runs", type=int, default=-1, help="stop after this many inputs")
    parser.add_argument("--seed", type=int, default=0, help="0 picks one")
    parser.add_argument("--into", type=Path, default=ROOT / "build/fuzz", help="corpus and finds")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"no such target: {', '.join(unknown)}")
    return sum(not survives(target, options) for target in options.targets or TARGETS) > 0


def survives(target, options):
    (folder := options.into.resolve() / target).mkdir(parents=True, exist_ok=True)
    flags = f"-max_total_time={options.seconds} -runs={options.runs} -seed={options.seed}"
    command = sys.executable, "-m", "fuzz.engine", target, folder, *flags.split()
    with (folder / "log").open("wb") as out:
        failed = subprocess.run(command, cwd=ROOT, stdout=out, stderr=out).returncode
    log = (folder / "log").read_text(errors="replace")
    if failed or not (done := re.search(r"^Done (\d+) runs in (\d+) ", log, re.MULTILINE)):
        print(f"{target}: FAILED\n{log[-6000:]}", flush=True)
        return False
    print(f"{target}: {done[1]} inputs in {done[2]} s, no fault", flush=True)
    return True


if __name__ == "__main__":
    sys.exit(main())
