"""Set-up speaks to each package manager in its own words. The managers here only take notes."""

import shutil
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


@pytest.fixture
def mac(tmp_path):
    """Run a script of a checkout on what poses as a Mac, whose programs only take notes."""
    shutil.copytree(CHECKOUT / "packaging", tmp_path / "packaging")
    for folder in ("yazses", "bridge", "grammars", "home", ".venv/bin"):
        (tmp_path / folder).mkdir(parents=True)
    for name in ("pyproject.toml", "requirements.lock"):
        (tmp_path / name).touch()
    path = bare_path(tmp_path / "path")
    for name in ("uname", "sha256sum"):
        (tmp_path / "path" / name).unlink()
    scripts = {
        "path/uname": '[ "$1" = -m ] && echo $MACHINE || echo Darwin',
        "path/sw_vers": "echo $VERSION",
        "path/shasum": "cat >/dev/null; echo sum",
        **dict.fromkeys(["path/launchctl", ".venv/bin/python", ".venv/bin/yazses"], NOTE_TAKER),
    }
    for name, script in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}")
        (tmp_path / name).chmod(0o755)

    def run(script, answer="", machine="arm64", version="14.0"):
        env = {"PATH": path, "HOME": str(tmp_path / "home"), "STATUS": "0"}
        env |= {"MACHINE": machine, "VERSION": version}
        options = {"cwd": tmp_path, "env": env, "text": True}
        return subprocess.run(f"packaging/{script}", input=answer, capture_output=True, **options)

    return run


def test_a_mac_is_set_up_without_system_packages(mac, tmp_path):
    done = mac("setup.sh")
    assert (done.returncode, "apt" in done.stderr, "overlay" in done.stderr) == (0, False, False)
    assert (tmp_path / ".venv/installed").read_text() == "sum\n"
    assert (tmp_path / "notes").read_text().splitlines()[-1] == "yazses restart"


@pytest.mark.parametrize("kind", [{"machine": "x86_64"}, {"version": "13.7.1"}])
def test_a_mac_that_has_no_wheels_is_told_so_at_once(mac, tmp_path, kind):
    refused = mac("setup.sh", **kind)
    assert (refused.returncode, "macOS 14 or later" in refused.stderr) == (1, True)
    assert not (tmp_path / "notes").exists()


@pytest.mark.parametrize("is_ours", [True, False])
@pytest.mark.parametrize("answer", ["y\n", "n\n"])
def test_a_mac_loses_only_our_agent_and_the_files_agreed_to(mac, tmp_path, is_ours, answer):
    agent = tmp_path / "home/Library/LaunchAgents/yazses.daemon.plist"
    files = tmp_path / "home/Library/Application Support/yazses"
    for folder in (agent.parent, files):
        folder.mkdir(parents=True)
    agent.write_text(f"<string>{tmp_path if is_ours else '/other'}/.venv/bin/python</string>")
    assert mac("uninstall.sh", answer).returncode == 0
    assert ("launchctl bootout" in (tmp_path / "notes").read_text()) == is_ours
    assert (agent.exists(), files.exists()) == (not is_ours, answer == "n\n")
