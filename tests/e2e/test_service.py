"""The unit, and what the daemon tells systemd. `tests/guest` runs both under a real one."""

import socket
import subprocess
from pathlib import Path

from tests.rig.portal import is_valid_entry
from yazses.desktop.linux import unit

PACKAGED = Path(__file__).parents[2] / "packaging/yazses.service"
RELEASED_ENTRY = """[Desktop Entry]
Type=Application
Name=YazSes
Exec="/opt/yazses/bin/python" -P -m yazses start
NoDisplay=true
"""


def test_install_writes_a_valid_unit_even_with_no_systemd_running(bare):
    folders = {
        name: str(bare.root / f'100% "{name}"') for name in ("XDG_DATA_HOME", "XDG_STATE_HOME")
    }
    (entries := Path(folders["XDG_DATA_HOME"], "applications")).mkdir(parents=True)
    (entries / "yazses.desktop").write_text(RELEASED_ENTRY)
    installed = bare.yazses("service", "install", **folders)
    file = bare.root / "config_home/systemd/user/yazses.service"
    link = file.parent / "graphical-session.target.wants" / file.name
    assert (installed.returncode, installed.stdout, link.resolve()) == (0, f"{file}\n", file)

    [entry] = entries.iterdir()
    assert entry.name == "local.yazses.YazSes.desktop" and is_valid_entry(entry)

    command = "systemd-analyze", "verify", "--user", "--man=no", file
    verdict = subprocess.run(command, env=bare.env, capture_output=True, text=True)
    assert (verdict.returncode, verdict.stdout + verdict.stderr) == (0, "")

    assert bare.yazses("service", "uninstall", **folders).returncode == 0
    assert not file.exists() and not link.is_symlink()
    assert not list(bare.root.rglob("*.desktop"))


def test_the_packaged_unit_is_the_installed_one():
    assert PACKAGED.read_text().endswith(unit.text(["/usr/bin/yazses", "daemon"], {}))


def test_the_daemon_reports_readiness_and_feeds_the_watchdog(bare):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address := str(bare.root / "notify"))
        systemd.settimeout(60)
        bare.env.update(NOTIFY_SOCKET=address, WATCHDOG_USEC="8000000")
        bare.start_daemon()
        news = iter(lambda: systemd.recv(100), None)
        assert b"READY=1" in news and b"WATCHDOG=1" in news
        bare.daemon.terminate()
        assert b"STOPPING=1" in news
