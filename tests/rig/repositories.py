"""Real git repositories, for tests of their names."""

import shutil
import subprocess

NAMED = {"reader.py": "def load_grammar(userName):\n    run_tests(QuokkaStore)\n"}
SAID, WRITTEN = "Why does the load grammar function fail?", "load_grammar"


def write(root, files):
    for name, content in files.items():
        (path := root / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def repository(root, files=NAMED):
    if git := shutil.which("git"):
        subprocess.run([git, "init", "--quiet", root], check=True)
    else:  # Wine has none.
        write(root, {".git/HEAD": "ref: refs/heads/main\n"})
    return write(root, files)
