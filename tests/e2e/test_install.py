"""An installed YazSes works with no checkout in sight."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.rig.desktop import BIN
from tests.rig.speech import words

CHECKOUT = Path(__file__).parents[2]


def run(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository of its own, so that what is tested need not be committed."""
    folder = tmp_path_factory.mktemp("repository") / "yazses"
    shutil.copytree(CHECKOUT, folder, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    git = "git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-C", folder
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test"]):
        run(*git, *step)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_uv_tool_install(bare, repository, tmp_path, source):
    if source == "wheel":
        run(BIN / "uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path, repository)
        [package] = tmp_path.glob("*.whl")
    else:
        package = f"git+file://{repository}"
    places = {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}
    options = "--quiet", "--python", BIN / "python", "--constraints", CHECKOUT / "requirements.lock"
    run(BIN / "uv", "tool", "install", *options, package, env=os.environ | places)

    [installed] = tmp_path.glob("tools/yazses/lib/*/site-packages/yazses")
    modules = {path.relative_to(CHECKOUT / "yazses") for path in CHECKOUT.glob("yazses/**/*.py")}
    assert {module for module in modules if not (installed / module).exists()} == set()
    sample = installed / "speech/sample.ogg"
    heard = run(tmp_path / "bin/yazses", "transcribe", sample, env=bare.env, cwd=tmp_path)
    assert words(heard) == words("Hold the key, speak, and let go. The words are already there.")
