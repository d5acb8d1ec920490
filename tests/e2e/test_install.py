"""An installed YazSes works with no checkout in sight."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.rig.desktop import BIN
from tests.rig.speech import spoken, words
from yazses import __version__

CHECKOUT = Path(__file__).parents[2]
SAMPLE = "Hold the key, speak, and let go. The words are already there."
SAID = "Then write down what changed."


def run(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository of its own, so that what is tested need not be committed."""
    folder = tmp_path_factory.mktemp("repository") / "yazses"
    unwanted = shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "__pycache__")
    shutil.copytree(CHECKOUT, folder, symlinks=True, ignore=unwanted)
    git = "git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-C", folder
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test"]):
        run(*git, *step)
    return folder


def make_release(repository, folder):
    env = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"}
    command = repository / "packaging/release.sh", folder
    return subprocess.run(command, env=env, capture_output=True, text=True)


@pytest.fixture(scope="module")
def release(repository):
    made = make_release(repository, folder := repository.with_name("release"))
    assert made.returncode == 0, made.stderr
    return folder


def test_a_release_has_checksums_and_can_be_made_again(repository, release, tmp_path):
    checked = run("sha256sum", "--check", "SHA256SUMS", cwd=release).splitlines()
    wheel, source = f"yazses-{__version__}-py3-none-any.whl", f"yazses-{__version__}.tar.gz"
    files = {wheel, source, "requirements.lock"}
    assert {line.partition(":")[0] for line in checked} == files
    assert {file.name for file in release.iterdir()} == {*files, "SHA256SUMS"}
    assert make_release(repository, tmp_path / "r").stdout == (release / "SHA256SUMS").read_text()


def test_a_release_is_of_a_commit_and_replaces_no_other(repository, release, tmp_path):
    assert "exists" in make_release(repository, release).stderr
    (stray := repository / "stray").touch()
    refused = make_release(repository, tmp_path / "r")
    stray.unlink()
    assert (refused.returncode, "uncommitted" in refused.stderr) == (1, True)
    assert not (tmp_path / "r").exists()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_uv_tool_install(bare, repository, release, tmp_path, source):
    if source == "wheel":
        [package] = release.glob("*.whl")
    else:
        package = f"git+file://{repository}"
    places = {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}
    options = "--quiet", "--python", BIN / "python", "--constraints", release / "requirements.lock"
    run(BIN / "uv", "tool", "install", *options, package, env=os.environ | places)

    [installed] = tmp_path.glob("tools/yazses/lib/*/site-packages/yazses")
    modules = {path.relative_to(CHECKOUT / "yazses") for path in CHECKOUT.glob("yazses/**/*.py")}
    assert {module for module in modules if not (installed / module).exists()} == set()
    sample = installed / "speech/sample.ogg"
    heard = run(tmp_path / "bin/yazses", "transcribe", sample, env=bare.env, cwd=tmp_path)
    assert words(heard) == words(SAMPLE)

    recording = spoken(SAID)
    try:
        run(tmp_path / "bin/yazses", "start", env=bare.up().env, cwd=tmp_path)
        assert words(bare.dictate(recording)) == words(SAID)
    finally:
        run(tmp_path / "bin/yazses", "stop", env=bare.env)
    assert "mcp add" in run(tmp_path / "bin/yazses-mcp", "--help", cwd=tmp_path)
