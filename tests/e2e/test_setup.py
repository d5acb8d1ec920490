"""The README's command on a fresh machine, and the command that undoes it."""

import json
import os
import platform
import subprocess
import tarfile
from pathlib import Path

import jiwer
import pytest

from tests.rig import recordings, speech
from tests.rig.desktop import Desktop
from tests.rig.installing import bare_path, python, snapshot
from tests.rig.pipewire import PipeWire
from tests.rig.sound import write_wav
from tests.rig.speech import spoken, words

SAID = "Then write down what changed."


def run(*command, answers="", **options):
    done = subprocess.run(command, input=answers, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stderr


def something_to_say(folder):
    """A person's recording where there are some, or else synthesised speech."""
    if not (real := os.environ.get("SPEECH_RECORDINGS")):
        return spoken(SAID), SAID
    clip = recordings.load(Path(real) / "english")[0]
    return write_wav(folder / "said.wav", clip.audio, recordings.RATE), clip.reference


@pytest.mark.timeout(900)
def test_with_only_python_3_14_and_no_compiler_it_sets_up_dictates_and_goes_again(tmp_path):
    clone, (recording, said) = snapshot(tmp_path / "my clone"), something_to_say(tmp_path)
    path = bare_path(tmp_path / "path", "apt-get", "dpkg-query", python3=python("3.14"))
    (home := tmp_path / "home").mkdir()
    yazses = home / ".local/bin/yazses"
    with Desktop(PipeWire) as desk:
        env = desk.up().env | {"PATH": path, "HOME": str(home)}
        for name in ("CONFIG", "DATA", "STATE"):
            del env[f"XDG_{name}_HOME"]
        env["YAZSES_TTS_VOICES_PATH"] = str(speech.voices_folder())
        try:
            assert "YazSes is ready" in run("packaging/setup.sh", cwd=clone, env=env)
            assert desk.client.status().download.model == "parakeet"
            assert words(desk.dictate(SAID)) == words(SAID)
            assert "uses parakeet" in run(yazses, "models", "progress", env=env).lower()
            desk.terminal.clear()
            assert jiwer.wer(*(" ".join(words(t)) for t in (said, desk.dictate(recording)))) < 0.25
            kept = (home / ".local/share/yazses/models").rglob("*")
            assert sum(path.stat().st_size for path in kept) < 1e9

            run("packaging/setup.sh", "--voice", cwd=clone, env=env)
            with desk.sound.recording() as heard:
                run(yazses, "say", "Hello.", env=env)
            assert abs(heard()).max() > 0.1

            run(yazses, "vocab", "add", "Grafana", env=env)
            run(yazses, "service", "install", env=env)
            asked = run("packaging/uninstall.sh", cwd=clone, env=env)
            assert not desk.socket.exists()
        finally:
            if yazses.exists():
                run(yazses, "stop", env=env)

    assert "Remove your settings" in asked and "Remove the downloaded models" in asked
    assert subprocess.check_output(["git", "status", "--short", "--ignored"], cwd=clone) == b""
    assert (home / ".config/yazses/vocabulary.txt").read_text() == "Grafana\n"
    assert (home / ".local/share/yazses/models/base/model.bin").exists()

    run("packaging/uninstall.sh", answers="n\ny\ny\n", cwd=clone, env=env)
    left = [path for path in home.rglob("*") if not path.is_dir() and "yazses" in str(path).lower()]
    assert left == [home / ".config/yazses/vocabulary.txt"]


def make_venv(clone, env):
    script = "source packaging/packages.sh; source packaging/python.sh; make_venv"
    command = "bash", "-euc", script
    return subprocess.run(command, cwd=clone, env=env, input="", capture_output=True, text=True)


def version_in(clone):
    return subprocess.check_output([clone / ".venv/bin/python", "-V"], text=True).split()[1]


def list_for_uv(folder, archive):
    """uv's list of the Pythons that it can download, with one entry."""
    entry = {
        "name": "cpython",
        "arch": {"family": platform.machine(), "variant": None},
        "os": "linux",
        "libc": "gnu",
        "major": 3,
        "minor": 14,
        "patch": 0,
        "prerelease": "",
        "url": archive.as_uri(),
        "sha256": None,
        "variant": None,
    }
    (path := folder / "pythons.json").write_text(json.dumps({"ours": entry}))
    return str(path)


def test_where_the_systems_python_will_not_do_one_is_fetched(tmp_path):
    clone, archive = snapshot(tmp_path / "clone"), tmp_path / "python.tar.gz"
    env = os.environ | {
        "HOME": str(tmp_path / "home"),
        "PATH": bare_path(tmp_path / "path", python3=python("3.10")),
        "UV_PYTHON_DOWNLOADS_JSON_URL": list_for_uv(tmp_path, archive),
    }
    failed = make_venv(clone, env)
    assert (failed.returncode, "needs a Python from 3.11 to 3.14" in failed.stderr) == (1, True)

    with tarfile.open(archive, "w:gz", compresslevel=0) as tar:
        tar.add(python("3.14").parents[1], "python")
    made = make_venv(clone, env)
    assert made.returncode == 0, made.stderr
    assert version_in(clone).startswith("3.14")
    assert (clone / ".venv/bin/python").resolve().is_relative_to(clone / ".setup")


def test_a_python_under_another_name_is_found_also_after_a_system_upgrade(tmp_path):
    clone = snapshot(tmp_path / "clone")
    programs = {"python3": python("3.10"), "python3.14": python("3.14")}
    env = os.environ | {"PATH": bare_path(tmp_path / "path", **programs)}
    subprocess.run([python("3.10"), "-m", "venv", "--without-pip", clone / ".venv"], check=True)
    assert make_venv(clone, env).returncode == 0
    assert version_in(clone).startswith("3.14")
