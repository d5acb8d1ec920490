"""What to do about a missing part, for this desktop and this distribution."""

import contextlib
import os
import platform

from yazses.desktop import programs

HOTKEY_RULE = 'SUBSYSTEM=="input", KERNEL=="event*", ENV{ID_INPUT}=="1", TAG+="uaccess"'
UINPUT_RULE = 'SUBSYSTEM=="misc", KERNEL=="uinput", TAG+="uaccess", OPTIONS+="static_node=uinput"'

NO_DESKTOP = (
    "Run `yazses start` in a terminal of your desktop. On a console or over SSH, use tmux:\n"
    "  yazses config set injection.backend tmux"
)
ALLOW = "Run `yazses restart`, and allow it in the desktop's dialog."

INSTALLERS = {
    "debian": "sudo apt install",
    "fedora": "sudo dnf install",
    "arch": "sudo pacman -S",
    "suse": "sudo zypper install",
}
PACKAGES = {  # Where a distribution's name for it is another
    "portaudio": {"debian": "libportaudio2", "suse": "libportaudio2"},
}
PORTALS = {"gnome": "xdg-desktop-portal-gnome", "kde": "xdg-desktop-portal-kde"}
BINDINGS = {
    "sway": "add to sway's config:\n"
    "  bindsym --no-repeat F9 exec yazses record start\n"
    "  bindsym --release F9 exec yazses record stop",
    "hyprland": "add to hyprland.conf:\n"
    "  bind = , F9, exec, yazses record start\n"
    "  bindr = , F9, exec, yazses record stop",
    "niri": "add to the binds in niri's config.kdl:\n"
    '  F9 repeat=false { spawn "yazses" "record" "toggle"; }',
    "gnome": "in Settings > Keyboard > Custom Shortcuts, bind F9 to `yazses record toggle`.",
    "kde": "in System Settings > Shortcuts > Add New, bind F9 to `yazses record toggle`.",
}


def desktop() -> str:
    names = os.environ.get("XDG_CURRENT_DESKTOP", "").lower().split(":")
    known = [name for name in names if name in BINDINGS]
    return known[0] if known else "sway" if "SWAYSOCK" in os.environ else ""


def install(package: str) -> str:
    with contextlib.suppress(OSError):
        release = platform.freedesktop_os_release()
        for family in (release["ID"], *release.get("ID_LIKE", "").split()):
            if family in INSTALLERS:
                return f"{INSTALLERS[family]} {PACKAGES.get(package, {}).get(family, package)}"
    return f"Install your distribution's package of {package}."


def for_hotkey(tried: list[str]) -> str:
    binding = BINDINGS.get(desktop(), "bind a key to `yazses record toggle` in your desktop.")
    return (
        f"Either run `yazses config set hotkey.backend none`, and {binding}\n"
        "Or allow input devices. Every program of yours can then read all that you type,\n"
        "passwords included, and type into any window:\n" + _udev("hotkey", HOTKEY_RULE)
    )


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
    if "portal" in tried and desktop() in PORTALS:
        portal = f"Install the portal, and log in again:\n  {install(PORTALS[desktop()])}"
        return f"{portal}\nIf that does not help: {uinput}"
    return uinput


def _udev(name: str, rule: str) -> str:
    return (
        f"  echo '{rule}' | sudo tee /etc/udev/rules.d/70-yazses-{name}.rules\n"
        "  sudo udevadm control --reload && sudo udevadm trigger"
    )
