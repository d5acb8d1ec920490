"""Stand-ins for the sockets of Hyprland, niri and sway, with replies shaped as in their source."""

import contextlib
import json
import logging
import os
import socket
import struct
import tempfile
import threading
from pathlib import Path
from unittest import mock

import pytest

from yazses.actions import Window
from yazses.desktop.linux.wayland.focus import focused_window

TITLE = 'Secret "plan" {é}'
REQUESTS = {
    "hyprland": b"j/activewindow",
    "niri": b'"FocusedWindow"\n',
    "sway": b"i3-ipc" + struct.pack("=II", 0, 4),
}


@contextlib.contextmanager
def compositor(name, *pieces, hang_up=False):
    """Like niri and sway, it stays connected after its reply, unless told to hang up."""
    heard = []

    def serve():
        with server.accept()[0] as client, contextlib.suppress(ConnectionError):
            heard.append(client.recv(1024))
            for piece in pieces:
                client.sendall(piece)
            if not hang_up:
                client.recv(1)

    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as server:
        (path := Path(folder, "hypr/instance/.socket.sock")).parent.mkdir(parents=True)
        server.bind(str(path))
        server.listen()
        server.settimeout(30)
        variables = {
            "hyprland": {"HYPRLAND_INSTANCE_SIGNATURE": "instance"},
            "niri": {"NIRI_SOCKET": str(path)},
            "sway": {"SWAYSOCK": str(path)},
        }
        (thread := threading.Thread(target=serve)).start()
        with mock.patch.dict(os.environ, variables[name], clear=True, XDG_RUNTIME_DIR=folder):
            yield
        thread.join()
    assert heard == [REQUESTS[name]]


def hyprland_reply(pid=4242):
    window = {"address": "0x55d0", "workspace": {"id": 1, "name": "1"}, "class": "kitty"}
    window |= {"title": TITLE, "initialTitle": "kitty", "pid": pid, "xwayland": False}
    return json.dumps(window, indent=4, ensure_ascii=False).encode()


def niri_reply(**changes):
    window = {"id": 7, "title": TITLE, "app_id": "foot", "pid": 4242, "is_focused": True}
    reply = {"Ok": {"FocusedWindow": window | changes}}
    return json.dumps(reply, ensure_ascii=False).encode() + b"\n"


@pytest.mark.parametrize(
    "reply, window",
    [
        (hyprland_reply(), Window(4242, TITLE)),
        (hyprland_reply().replace("é".encode(), b"\xe9"), Window(4242, TITLE.replace("é", "�"))),
        (hyprland_reply(pid=-1), Window()),
        (b"{}", Window()),
        (b"unknown request", Window()),
    ],
)
def test_hyprland_names_its_active_window(reply, window):
    with compositor("hyprland", reply, hang_up=True):
        assert focused_window() == window


@pytest.mark.parametrize(
    "reply, window",
    [
        (niri_reply(), Window(4242, TITLE)),
        (niri_reply(title=None), Window(4242)),
        (niri_reply(pid=None), Window()),
        (b'{"Ok":{"FocusedWindow":null}}\n', Window()),
        (b'{"Err":"error parsing request"}\n', Window()),
    ],
)
def test_niri_names_its_focused_window(reply, window):
    with compositor("niri", reply):
        assert focused_window() == window


def test_a_reply_that_takes_several_reads_is_read_whole():
    with compositor("niri", niri_reply(app_id="x" * 500_000)):
        assert focused_window() == Window(4242, TITLE)


@pytest.mark.parametrize("name", REQUESTS)
@pytest.mark.parametrize("hang_up", [False, True])
def test_half_a_reply_names_no_window_and_logs_no_title(name, hang_up, caplog):
    caplog.set_level(logging.DEBUG)
    with compositor(name, niri_reply()[:-5], hang_up=hang_up):
        assert focused_window() == Window()
    assert caplog.text and "Secret" not in caplog.text


@pytest.mark.parametrize("desktop", ["sway", "Hyprland", "niri", "GNOME", "KDE", "COSMIC", ""])
def test_a_desktop_that_cannot_be_reached_names_no_window(desktop, tmp_path):
    variables = {"XDG_CURRENT_DESKTOP": desktop, "XDG_RUNTIME_DIR": str(tmp_path)}
    with mock.patch.dict(os.environ, variables, clear=True):
        assert focused_window() == Window()
