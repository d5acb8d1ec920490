"""Both ends of the socket refuse another user. Tests have only one, so `getuid` lies."""

import os

import anyio
import pytest
from anyio.abc import SocketListener

from yazses import paths, system
from yazses.client import Client, YazsesError
from yazses.daemon.server import Server


@pytest.fixture
def stranger(monkeypatch):
    uid = os.getuid()
    monkeypatch.setattr(os, "getuid", lambda: uid + 1)


async def test_the_daemon_hangs_up_on_another_user(tmp_path, stranger):
    async with (
        await SocketListener.from_socket(system.ipc.listen(tmp_path / "s", 1)) as listener,
        await anyio.connect_unix(tmp_path / "s") as client,
    ):
        with anyio.fail_after(5):
            await Server({}).serve(await listener.accept())
        with pytest.raises(anyio.EndOfStream):
            await client.receive()


def test_a_client_does_not_talk_to_another_users_socket(tmp_path, stranger):
    with system.ipc.listen(tmp_path / "s", 1), pytest.raises(YazsesError, match="not running"):
        Client(tmp_path / "s").status()


def test_another_users_folder_is_refused(tmp_path, stranger):
    with pytest.raises(YazsesError, match="belongs to another user"):
        paths.make_private(tmp_path)


def test_the_socket_is_owner_only_from_its_first_instant(tmp_path):
    previous = os.umask(0)
    try:
        system.ipc.listen(tmp_path / "first.sock", 1).close()
    finally:
        os.umask(previous)
    assert (tmp_path / "first.sock").stat().st_mode & 0o777 == 0o600
