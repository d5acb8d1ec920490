import platform
from pathlib import Path

import pytest

from yazses.config.schema import Injection, Settings
from yazses.desktop.linux import backends, current, fixes
from yazses.desktop.posix import programs

PACKAGING = Path(__file__).parents[3] / "packaging"


@pytest.mark.parametrize(
    ("variables", "injection", "typing", "hotkey"),
    [
        ("TMUX", {}, "", ""),
        ("DISPLAY", {}, "x11", "x11"),
        ("DISPLAY WAYLAND_DISPLAY", {}, "wlroots portal uinput", "evdev portal"),
        ("WAYLAND_DISPLAY HYPRLAND_INSTANCE_SIGNATURE", {}, "wlroots portal uinput", "evdev"),
        ("WAYLAND_DISPLAY NIRI_SOCKET", {}, "wlroots portal uinput", "evdev"),
        ("", {"tmux_pane": "%1"}, "tmux", "evdev"),
        ("DISPLAY", {"backend": "tmux"}, "tmux", "x11"),
    ],
)
def test_auto_tries_only_what_is_named(monkeypatch, variables, injection, typing, hotkey):
    for name in (*backends.DISPLAYS, *current.SOCKETS, "XDG_CURRENT_DESKTOP"):
        monkeypatch.delenv(name, raising=False)
    for name in variables.split():
        monkeypatch.setenv(name, "named")
    settings = Settings(injection=Injection(**injection))
    assert backends.typing_backends(settings) == typing.split()
    assert backends.hotkey_backends(settings) == hotkey.split()


def test_the_working_folder_cannot_shadow_a_helper(tmp_path, monkeypatch):
    (tmp_path / "tmux").touch(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", ".::")
    assert programs.find("tmux") is None
    monkeypatch.setenv("PATH", str(tmp_path))
    assert programs.find("tmux") == str(tmp_path / "tmux")


def test_doctor_advises_the_packaged_udev_rules():
    assert fixes.HOTKEY_RULE in (PACKAGING / "70-yazses-hotkey.rules").read_text().splitlines()
    assert fixes.UINPUT_RULE in (PACKAGING / "70-yazses-uinput.rules").read_text().splitlines()


@pytest.mark.parametrize(
    ("desktop", "snippet"),
    [
        ("Hyprland", "hyprland.lua"),
        ("Hyprland", "hyprland.conf"),
        ("niri", "niri.kdl"),
        ("sway", "sway.conf"),
    ],
)
def test_doctor_advises_the_packaged_bindings(monkeypatch, desktop, snippet):
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", desktop)
    lines = (PACKAGING / "desktops" / snippet).read_text().splitlines()
    bindings = [line.strip() for line in lines if "record" in line and "cancel" not in line]
    assert bindings and all(line in fixes.for_hotkey([]) for line in bindings)


@pytest.mark.parametrize(
    ("release", "command"),
    [
        ({"ID": "linuxmint", "ID_LIKE": "ubuntu"}, "sudo apt install libpulse0"),
        ({"ID": "fedora"}, "sudo dnf install pulseaudio-libs"),
        ({"ID": "endeavouros", "ID_LIKE": "arch"}, "sudo pacman -S libpulse"),
        ({"ID": "opensuse-tumbleweed"}, "sudo zypper install libpulse0"),
        ({"ID": "gentoo"}, "Install your distribution's package of libpulse."),
    ],
)
def test_doctor_names_each_distributions_own_package(monkeypatch, release, command):
    monkeypatch.setattr(platform, "freedesktop_os_release", lambda: release)
    assert fixes.install("libpulse") == command
