"""The unit under a real systemd user manager."""

import contextlib
import json
import os
import signal
from pathlib import Path

import pytest

from tests.guest.rig import dictates, german_desktop
from tests.rig.processes import wait_until
from yazses.client import YazsesError

MANAGER = "echo $$ >/sys/fs/cgroup/tester/manager/cgroup.procs; exec /lib/systemd/systemd --user"
SESSION = "[Unit]\nBindsTo=graphical-session.target\n"


@pytest.fixture(scope="module")
def desk():
    with german_desktop() as desktop:
        desktop.units = desktop.root / "config_home/systemd/user"
        desktop.units.mkdir(parents=True)
        (desktop.units / "login.target").write_text(SESSION)
        desktop.programs.start("sh", "-c", MANAGER)
        wait_until((desktop.root / "runtime_dir/systemd/private").exists, desktop.daemon_output)
        systemctl(desktop, "start", "login.target")
        installed = desktop.yazses("service", "install")
        assert "YazSes is ready" in installed.stderr, installed.stderr
        yield desktop


def systemctl(desktop, *arguments):
    return desktop.programs.run("systemctl", "--user", *arguments).strip()


def show(desktop, name):
    return systemctl(desktop, "show", "--value", "-p", name, "yazses")


def ready_pid(desktop, other_than=None):
    def look():
        with contextlib.suppress(YazsesError):
            pid = desktop.client.status().pid
            return show(desktop, "ActiveState") == "active" and pid != other_than and pid

    return wait_until(look, desktop.log_file.read_text, seconds=300)


def test_the_hardened_unit_has_audio_and_input(desk):
    pid = ready_pid(desk)
    assert show(desk, "MainPID") == str(pid)
    status = Path(f"/proc/{pid}/status").read_text()
    assert "Seccomp:\t2" in status and "NoNewPrivs:\t1" in status
    assert dictates(desk, desk.keys)


def test_doctor_agrees(desk):
    checks = json.loads(desk.yazses("doctor", "--json").stdout)["checks"]
    passed = {check["name"] for check in checks if check["status"] == "ok"}
    assert {"hotkey", "typing", "socket", "service"} <= passed


def test_a_crash_is_followed_by_a_restart(desk):
    os.kill(pid := ready_pid(desk), signal.SIGKILL)
    ready_pid(desk, other_than=pid)
    assert show(desk, "NRestarts") == "1"


def test_the_watchdog_replaces_a_daemon_that_hangs(desk):
    (desk.units / "yazses.service.d").mkdir()
    impatient = "[Service]\nWatchdogSec=10\nWatchdogSignal=SIGKILL\n"
    (desk.units / "yazses.service.d/test.conf").write_text(impatient)
    systemctl(desk, "daemon-reload")
    before = ready_pid(desk)
    assert desk.yazses("restart").returncode == 0
    os.kill(pid := ready_pid(desk, other_than=before), signal.SIGSTOP)
    wait_until(lambda: show(desk, "Result") == "watchdog", "the watchdog")
    ready_pid(desk, other_than=pid)


def test_it_ends_and_begins_with_the_graphical_session(desk):
    systemctl(desk, "stop", "graphical-session.target")
    wait_until(lambda: show(desk, "ActiveState") == "inactive", "the service to stop")
    systemctl(desk, "start", "login.target")
    ready_pid(desk)
    assert desk.yazses("service", "uninstall").returncode == 0
    assert (show(desk, "LoadState"), desk.yazses("status").returncode) == ("not-found", 1)
