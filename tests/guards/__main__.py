"""Remove each guard from a copy of the tree, and check that its test then fails, and only then."""

import argparse
import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.guards.table import GUARDS, ROOT


@contextlib.contextmanager
def copy_of_the_tree():
    with tempfile.TemporaryDirectory(prefix="guards") as folder:
        unwanted = shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "__pycache__")
        tree = shutil.copytree(ROOT, Path(folder, "tree"), ignore=unwanted)
        # Installed, these two are inside the package. Left to the install, they would be ROOT's.
        for name in ("bridge", "grammars"):
            (tree / "yazses" / name).symlink_to(f"../{name}")
        yield tree


def pytest(tree, *arguments):
    """Its exit status, and its line for each test that failed."""
    # Bytecode would outlive an edit of the same size in the same second.
    env = os.environ | {"PYTHONPATH": str(tree), "PYTHONDONTWRITEBYTECODE": "1", "COLUMNS": "400"}
    command = sys.executable, "-m", "pytest", "-q", "--tb=no", *arguments
    run = subprocess.run(command, cwd=tree, env=env, capture_output=True, text=True)
    return run.returncode, re.findall(r"^(?:FAILED|ERROR) .*", run.stdout, re.MULTILINE)


def is_noticed(guard, tree):
    whole = (file := tree / guard.file).read_text()
    file.write_text(guard.removed_from(whole))
    status, failures = pytest(tree, "-x", "--hypothesis-profile=unshrunk", guard.test_id)
    file.write_text(whole)
    noticed = status == 1 and any(line.startswith("FAILED") for line in failures)
    why = "".join(failures[:1]).partition(" - ")[2][:100]
    print(f"{'caught' if noticed else 'MISSED'} {guard.rows}, {guard.file}: {guard.test}: {why}")
    return noticed


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.guards", description=__doc__)
    parser.add_argument("rows", nargs="*", type=str.upper, help="such as M7 G8; default: all")
    rows = set(parser.parse_args().rows)
    if unknown := rows - {row for guard in GUARDS for row in guard.rows.split()}:
        parser.error(f"no guard for {', '.join(sorted(unknown))}")
    guards = [guard for guard in GUARDS if not rows or rows & set(guard.rows.split())]
    sys.stdout.reconfigure(line_buffering=True)
    with copy_of_the_tree() as tree:
        status, failures = pytest(tree, *sorted({guard.test_id for guard in guards}))
        if status:
            print("The tests do not pass with every guard in place:", *failures, sep="\n")
            return 1
        caught = sum(is_noticed(guard, tree) for guard in guards)
    print(f"{caught} of {len(guards)} removals were caught")
    return caught < len(guards)


if __name__ == "__main__":
    sys.exit(main())
