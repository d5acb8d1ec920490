"""Take each guard away in turn, and check that its test fails then, and only then."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from tests.guards.table import GUARDS, ROOT

PYTEST = sys.executable, "-m", "pytest", "-q", "--tb=short"
ONLY_LOOPBACK = (
    *("unshare", "--map-current-user", "--keep-caps", "--net"),
    *("sh", "-c", 'ip link set lo up && exec "$@"', "sh"),
)
BROKEN_REMOVAL = re.compile(r"\b(Import|ModuleNotFound|Name|Syntax|Type|Attribute)Error\b")
"""A test that fails in one of these ways has met a faulty edit, and not a missing guard."""


def try_without(guard):
    """Whether the guard's test noticed, and what it said."""
    with tempfile.TemporaryDirectory(prefix="guards") as folder:
        report = Path(folder, "report.xml")
        options = "-x", "--hypothesis-profile=unshrunk", f"--junitxml={report}"
        command = *(ONLY_LOOPBACK if guard.offline else ()), *PYTEST, *options, guard.test_id
        env = os.environ | guard.removal.environment(Path(folder))
        run = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
        # An error in collection or in a fixture is reported as an `error`, so it does not count.
        failure = ElementTree.parse(report).find(".//failure") if report.exists() else None
    if failure is None:
        return False, (run.stdout + run.stderr).strip().rpartition("\n")[2]
    where = re.findall(r"^(tests/\S+:\d+): in .*\n(.*)", failure.text, re.MULTILINE)[-1:]
    said = [*(f"{place}: {line.strip()}" for place, line in where), failure.get("message")]
    noticed = not BROKEN_REMOVAL.search(failure.text)
    return noticed, "\n    ".join(" ".join(each.split())[:200] for each in said)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.guards", description=__doc__)
    parser.add_argument("rows", nargs="*", type=str.upper, help="such as M7 G8; default: all")
    parser.add_argument(
        "--only-without", action="store_true", help="do not first run the tests with their guards"
    )
    arguments = parser.parse_args()
    rows = set(arguments.rows)
    if unknown := rows - {row for guard in GUARDS for row in guard.rows.split()}:
        parser.error(f"no guard for {', '.join(sorted(unknown))}")
    guards = [guard for guard in GUARDS if not rows or rows & set(guard.rows.split())]
    tests = sorted({guard.test_id for guard in guards})
    if not arguments.only_without and subprocess.call([*PYTEST, *tests], cwd=ROOT):
        return "The tests do not pass with every guard in place."
    caught = 0
    for guard in guards:
        noticed, said = try_without(guard)
        print(f"{'caught' if noticed else 'MISSED'} {guard}: {guard.test}\n    {said}", flush=True)
        caught += noticed
    print(f"{caught} of {len(guards)} removals were caught")
    return caught < len(guards)


if __name__ == "__main__":
    sys.exit(main())
