"""The real named pipe, with a server that has one method."""

import contextlib

import anyio
import pytest
import win32pipe
import win32security
from anyio import to_thread

from yazses import paths, system, wire
from yazses.client import Client, Connection, YazsesError
from yazses.daemon.server import Server
from yazses.desktop.windows import endpoint, ipc


@contextlib.asynccontextmanager
async def serving(handler):
    claim = system.instance.Claim()
    with anyio.fail_after(30):
        async with anyio.create_task_group() as tasks:
            endpoint.Endpoint(claim, Server({wire.Inject: handler}).serve, tasks)
            yield
            tasks.cancel_scope.cancel()


async def done(call, update):
    return wire.Done()


async def test_only_the_owner_is_admitted_and_only_from_this_machine(home, monkeypatch):
    made, create = [], win32pipe.CreateNamedPipe
    monkeypatch.setattr(win32pipe, "CreateNamedPipe", lambda *it: made.append(it) or create(*it))
    async with serving(done):
        with Connection() as connection:
            kind, part = win32security.SE_KERNEL_OBJECT, win32security.DACL_SECURITY_INFORMATION
            found = win32security.GetSecurityInfo(connection._socket.handle, kind, part)
    admitted = found.GetSecurityDescriptorDacl()
    assert admitted.GetAceCount() == 1
    assert win32security.ConvertSidToStringSid(admitted.GetAce(0)[-1]) == ipc.own_uid()
    assert all(mode & 0x8 for _, _, mode, *_ in made) and made[0][1] & 0x80000
    assert system.files.is_closed_to_others(paths.runtime_dir())


async def test_a_client_does_not_talk_to_another_users_pipe(home, monkeypatch):
    async with serving(done):
        await to_thread.run_sync(Client().inject, "mine")
        monkeypatch.setattr(ipc, "own_uid", lambda: "S-1-5-21-1-2-3-4")
        with pytest.raises(YazsesError, match="not running"):
            Connection()


def test_a_client_is_not_led_to_another_machine(tmp_path):
    (tmp_path / "sock").write_text(r"\\host\pipe\yazses-00")
    with pytest.raises(ConnectionRefusedError, match="no pipe of ours"):
        ipc.connect(ipc.new_socket(), tmp_path / "sock")


async def test_many_clients_and_long_lines_get_their_replies(home):
    heard = []

    async def note(call, update):
        heard.append(call.text)
        return wire.Done()

    texts = [f"{number}é" * 400 * number for number in range(1, 21)]
    async with serving(note), anyio.create_task_group() as tasks:
        for text in texts:
            tasks.start_soon(to_thread.run_sync, Client().inject, text)
    assert sorted(heard) == sorted(texts)


@pytest.mark.parametrize("timeout_s", [None, 0.5])
async def test_a_hang_up_or_a_timeout_cancels_the_call(home, timeout_s):
    began, ended = anyio.Event(), anyio.Event()

    async def wait(call, update):
        began.set()
        try:
            await anyio.sleep_forever()
        finally:
            ended.set()

    def call():
        with connection, pytest.raises(YazsesError, match="stopped answering"):
            connection.call(wire.Inject("a"), wire.Done)

    async with serving(wait), anyio.create_task_group() as tasks:
        connection = Connection(timeout_s=timeout_s)
        tasks.start_soon(to_thread.run_sync, call)
        await began.wait()
        if not timeout_s:
            connection.hang_up()
        await ended.wait()
