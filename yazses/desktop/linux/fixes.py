"""What to do about a missing part, for this desktop and this distribution."""

import contextlib
import platform
import sys
from pathlib import Path

from yazses.desktop.linux import current
from yazses.desktop.posix import programs

HOTKEY_RULE = 'SUBSYSTEM=="input", KERNEL=="event*", ENV{ID_INPUT}=="1", TAG+="uaccess"'
UINPUT_RULE = 'SUBSYSTEM=="misc", KERNEL=="uinput", TAG+="uaccess", OPTIONS+="static_node=uinput"'

NO_DESKTOP = (
    "Run `yazses start` in a terminal of your desktop. On a console or over SSH, use tmux:\n"
    "  yazses config set injection.backend tmux"
)
ALLOW = "Allow it in the desktop's dialog. If none is open, `yazses restart` asks again."
NO_ENTRY = (
    "Make that file's folder writable. If only your shell sets XDG_DATA_HOME, copy the file to\n"
    "~/.local/share/applications, where the portal looks. Then run `yazses restart`."
)
NO_GTK = "Run packaging/setup.sh again, or install the packages that the manual's Installing lists."

INSTALLERS = {
    "debian": "sudo apt install",
    "fedora": "sudo dnf install",
    "arch": "sudo pacman -S",
    "suse": "sudo zypper install",
}
FAMILIES = {"opensuse": "suse", "sles": "suse", "ubuntu": "debian", "rhel": "fedora"}
"""These are other ids in os-release, up to any hyphen, as in `opensuse-tumbleweed`."""
PACKAGES = {  # These packages have other names on some distributions.
    "portaudio": {"debian": "libportaudio2", "suse": "libportaudio2"},
    "libpulse": {"debian": "libpulse0", "suse": "libpulse0", "fedora": "pulseaudio-libs"},
}
PORTALS = {"gnome": "xdg-desktop-portal-gnome", "kde": "xdg-desktop-portal-kde"}
BINDINGS = {
    "sway": "add to sway's config:\n"
    "  bindsym --no-repeat F9 exec yazses record start\n"
    "  bindsym --release F9 exec yazses record stop",
    "hyprland": "add to hyprland.lua:\n"
    '  hl.bind("F9", hl.dsp.exec_cmd("yazses record start"))\n'
    '  hl.bind("F9", hl.dsp.exec_cmd("yazses record stop"), { release = true })\n'
    "or, if you have no such file (before Hyprland 0.55), to hyprland.conf:\n"
    "  bind = , F9, exec, yazses record start\n"
    "  bindr = , F9, exec, yazses record stop",
    "niri": "add to the binds in niri's config.kdl:\n"
    '  F9 repeat=false { spawn "yazses" "record" "toggle"; }',
    "gnome": "in Settings > Keyboard > Custom Shortcuts, bind F9 to `yazses record toggle`.",
    "kde": "in System Settings > Shortcuts > Add New, bind F9 to `yazses record toggle`.",
}
SHORTCUT_SETTINGS = {
    "gnome": "in Settings > Apps > YazSes > Global Shortcuts",
    "kde": "in System Settings > Keyboard > Shortcuts > YazSes",
}


def install(package: str) -> str:
    with contextlib.suppress(OSError):
        release = platform.freedesktop_os_release()
        for name in (release["ID"], *release.get("ID_LIKE", "").split()):
            if (family := FAMILIES.get(name.partition("-")[0], name)) in INSTALLERS:
                return f"{INSTALLERS[family]} {PACKAGES.get(package, {}).get(family, package)}"
    return f"Install your distribution's package of {package}."


def for_hotkey(tried: list[str]) -> str:
    return (
        f"Either {_binding()}\n"
        "Or allow input devices. Every program of yours can then read all that you type,\n"
        "passwords included, and type into any window:\n" + _udev("hotkey", HOTKEY_RULE)
    )


def for_shortcut() -> str:
    where = SHORTCUT_SETTINGS.get(current.desktop(), "in the desktop's settings")
    return f'Give "Hold to dictate" a key {where}.\nIf it is not listed there, {_binding()}'


def for_typing(tried: list[str]) -> str:
    if tried == ["tmux"]:
        if not programs.find("tmux"):
            return install("tmux")
        return "Start tmux, and set `injection.tmux_pane` to an id from `tmux list-panes -a`."
    if tried == ["wlroots"]:
        return "yazses config set injection.backend auto"
    uinput = (
        "Allow uinput. Every program of yours can then type into any window:\n"
        f"{_udev('uinput', UINPUT_RULE)}\n  sudo modprobe uinput"
    )
    if "portal" in tried and (package := PORTALS.get(current.desktop())):
        portal = f"Install the portal, and log in again:\n  {install(package)}"
        return f"{portal}\nIf that does not help: {uinput}"
    return uinput


def _binding() -> str:
    steps = BINDINGS.get(current.desktop(), "bind a key to `yazses record toggle` in your desktop.")
    # A desktop does not read the shell's profile, where ~/.local/bin often joins the PATH.
    program = Path(sys.argv[0]).absolute()
    if program.name == "yazses":
        steps += f"\nIf the desktop does not find `yazses`, write {program} in its place."
    return f"run `yazses config set hotkey.backend none`, and {steps}"


def _udev(name: str, rule: str) -> str:
    return (
        f"  echo '{rule}' | sudo tee /etc/udev/rules.d/70-yazses-{name}.rules\n"
        "  sudo udevadm control --reload && sudo udevadm trigger"
    )
