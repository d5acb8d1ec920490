"""Set-up speaks to each package manager in its own words. The managers here only take notes."""

import subprocess

import pytest

from tests.rig.installing import CHECKOUT, bare_path

NOTE_TAKER = 'echo "${0##*/} $*" >>notes\nexit $STATUS\n'
INSTALL = "install_packages $(packages_for libpulse libxkbcommon portaudio python3)"
COMMANDS = {
    "apt-get": "apt-get install -y -qq --no-install-recommends "
    "libpulse0 libxkbcommon0 libportaudio2 python3-venv",
    "dnf": "dnf install -y pulseaudio-libs libxkbcommon portaudio python3",
    "pacman": "pacman -S --needed --noconfirm libpulse libxkbcommon portaudio python",
    "zypper": "zypper --non-interactive install --no-recommends "
    "libpulse0 libxkbcommon0 libportaudio2 python3",
}


@pytest.fixture(params=COMMANDS)
def manager(request):
    return request.param


@pytest.fixture
def install(manager, tmp_path):
    scripts = {
        manager: f'[ "$1" = -T ] && exit 127\n{NOTE_TAKER}',
        "rpm": "exit 1",
        "dpkg-query": "exit 1",
        "sudo": 'exec "$@"',
    }
    path = bare_path(tmp_path / "path")
    for name, script in scripts.items():
        (tmp_path / "path" / name).write_text(f"#!/bin/sh\n{script}")
        (tmp_path / "path" / name).chmod(0o755)

    def run(answer, status=0):
        command = "bash", "-euc", f"source '{CHECKOUT}/packaging/packages.sh'; {INSTALL}"
        options = {"cwd": tmp_path, "env": {"PATH": path, "STATUS": str(status)}, "text": True}
        return subprocess.run(command, input=answer, capture_output=True, **options)

    return run


def test_the_distributions_own_names_are_installed_and_recorded(manager, install, tmp_path):
    assert install("\n").returncode == 0
    assert (tmp_path / "notes").read_text().splitlines()[-1] == COMMANDS[manager]
    assert (tmp_path / ".setup/packages").read_text().split() == COMMANDS[manager].split()[-4:]


@pytest.mark.parametrize("answer", ["n\n", ""])
def test_without_a_yes_it_only_says_what_to_run(manager, install, tmp_path, answer):
    assert f"sudo {COMMANDS[manager]}" in install(answer).stderr
    assert not (tmp_path / "notes").exists()


def test_a_failed_install_is_not_recorded(manager, install, tmp_path):
    failed = install("y\n", status=1)
    assert (failed.returncode, f"sudo {COMMANDS[manager]}" in failed.stderr) == (1, True)
    assert not (tmp_path / ".setup").exists()
