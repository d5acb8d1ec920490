"""What a fresh machine has: a clone, one Python, and few other programs."""

import re
import shutil
import subprocess
import tomllib
from pathlib import Path

from tests.rig.desktop import BIN
from tests.rig.speech import CACHE, alone

CHECKOUT = Path(__file__).parents[2]
ON_EVERY_LINUX = (
    "basename bash cat cut dirname du env find grep id ln mkdir readlink rm sh sha256sum sort uname"
)


def snapshot(folder):
    """The working tree as a repository of its own, so that what is tested need not be committed."""
    unwanted = shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "__pycache__")
    shutil.copytree(CHECKOUT, folder, symlinks=True, ignore=unwanted)
    shutil.copy(CHECKOUT / ".gitignore", folder)
    git = "git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-C", folder
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test"]):
        subprocess.run([*git, *step], check=True)
    return folder


def bare_path(folder, *names, **programs):
    """A `PATH` with no compiler and no Python, but with `names`, and `programs` under new names."""
    folder.mkdir()
    found = {name: shutil.which(name) for name in (*ON_EVERY_LINUX.split(), *names)}
    for name, program in (found | programs).items():
        (folder / name).symlink_to(program)
    return str(folder)


def python(version):
    """A Python of that version, fetched once with micromamba if that is installed, or else uv."""
    folder = CACHE / f"python-{version}"
    with alone(folder.name):
        if not (done := folder / "done").exists():
            shutil.rmtree(folder, ignore_errors=True)
            if shutil.which("micromamba"):
                options = "--yes", "--quiet", "--channel=conda-forge", f"python={version}"
                command = "micromamba", "create", f"--prefix={folder}/conda", *options
            else:
                command = BIN / "uv", "python", "install", "--no-bin", "-i", folder, version
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            done.touch()
    return next(folder.glob(f"*/bin/python{version}"))


def oldest_versions(path):
    """Write constraints that hold each of our dependencies at its lower bound."""
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    wanted = [*project["dependencies"], *project["optional-dependencies"]["voice"]]
    bounds = [re.match(r"([\w-]+)>=([\d.]+)", each) for each in wanted]
    assert all(bounds), "every dependency needs a lower bound"
    path.write_text("".join(f"{bound[1]}=={bound[2]}\n" for bound in bounds))
    return path
