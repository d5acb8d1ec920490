"""An installed YazSes works with no checkout in sight."""

import os
import subprocess

import pytest

from tests.rig import speech
from tests.rig.desktop import BIN
from tests.rig.installing import CHECKOUT, bare_path, oldest_versions, python, snapshot
from tests.rig.speech import spoken, words
from yazses import __version__

SAMPLE = "Hold the key, speak, and let go. The words are already there."
SAID = "Then write down what changed."


def run(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    return snapshot(tmp_path_factory.mktemp("repository") / "yazses")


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


@pytest.mark.parametrize(
    ("source", "version", "dependencies"),
    [
        ("git", "3.11", "locked"),
        ("wheel", "3.11", "oldest"),
        ("wheel", "3.14", "locked"),
        ("wheel", "3.14", "newest"),
    ],
)
def test_uv_tool_install(bare, repository, release, tmp_path, source, version, dependencies):
    if source == "wheel":
        package = next(release.glob("*.whl")).as_uri()
    else:
        package = f"git+file://{repository}"
    places = {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}
    resolution = {
        "locked": ["--constraints", release / "requirements.lock"],
        "oldest": ["--constraints", oldest_versions(tmp_path / "oldest.txt")],
        "newest": ["--upgrade"],
    }[dependencies]
    options = "--quiet", "--python", python(version), *resolution
    env = os.environ | places | {"PATH": bare_path(tmp_path / "path", "git", "sed")}
    run(BIN / "uv", "tool", "install", *options, f"yazses[voice] @ {package}", env=env)

    [installed] = tmp_path.glob("tools/yazses/lib/*/site-packages/yazses")
    modules = {path.relative_to(CHECKOUT / "yazses") for path in CHECKOUT.glob("yazses/**/*.py")}
    assert {module for module in modules if not (installed / module).exists()} == set()
    sample = installed / "audio/sample.ogg"
    heard = run(tmp_path / "bin/yazses", "transcribe", sample, env=bare.env, cwd=tmp_path)
    assert words(heard) == words(SAMPLE)

    recording = spoken(SAID)
    bare.env["YAZSES_TTS_VOICES_PATH"] = str(speech.voices_folder())
    speech.load_voice()
    try:
        run(tmp_path / "bin/yazses", "start", env=bare.up().env, cwd=tmp_path)
        assert words(bare.dictate(recording)) == words(SAID)
        with bare.sound.recording() as heard:
            run(tmp_path / "bin/yazses", "say", "Hello.", env=bare.env)
        assert abs(heard()).max() > 0.1
    finally:
        run(tmp_path / "bin/yazses", "stop", env=bare.env)
    assert "mcp add" in run(tmp_path / "bin/yazses-mcp", "--help", cwd=tmp_path)
