"""Keep the daemon reachable: listen on its socket, and make that again if it is deleted."""

import logging
from collections.abc import Awaitable, Callable

import anyio
from anyio.abc import SocketAttribute, SocketListener, SocketStream, TaskGroup

from yazses import system
from yazses.desktop.posix.files import is_at
from yazses.faults import Fault, YazsesError

log = logging.getLogger(__name__)

REPAIR_EVERY_S = 1.0
BACKLOG = 256

Stream = SocketStream
Serve = Callable[[Stream], Awaitable[None]]


def is_from_owner(stream: Stream) -> bool:
    return system.ipc.peer_uid(stream.extra(SocketAttribute.raw_socket)) == system.ipc.own_uid()


async def hang_up_of(stream: Stream) -> None:
    """A client that only stops writing, as `socat` does, has not hung up."""
    await system.ipc.hang_up_of(stream.extra(SocketAttribute.raw_socket))


class Endpoint:
    def __init__(self, claim: "system.instance.Claim", serve: Serve, tasks: TaskGroup) -> None:
        self._claim, self._serve, self._tasks = claim, serve, tasks
        self._path = claim.socket_file
        self._listen()

    async def keep_open(self) -> None:
        """Return only if another daemon has taken our place, as it can once the folder is moved."""
        failing = False
        while True:
            await anyio.sleep(REPAIR_EVERY_S)
            try:
                self._repair()
                failing = False
            except (YazsesError, OSError) as error:
                if isinstance(error, YazsesError) and error.fault is Fault.ALREADY_RUNNING:
                    return
                if not failing:
                    log.warning("the socket cannot be made again: %s", error)
                failing = True

    def close(self) -> None:
        if is_at(self._path, self._file):
            self._path.unlink(missing_ok=True)

    def _repair(self) -> None:
        self._claim.renew()
        if not is_at(self._path, self._file):
            old = self._accepting
            self._listen()
            old.cancel()
            log.info("the socket was deleted, and is back")

    def _listen(self) -> None:
        listening = system.ipc.listen(self._path, BACKLOG)
        self._file, self._accepting = self._path.stat(), anyio.CancelScope()

        async def accept(scope: anyio.CancelScope) -> None:
            with scope:
                async with await SocketListener.from_socket(listening) as listener:
                    # Calls under way belong to the daemon's tasks, so they outlive this socket.
                    await listener.serve(self._serve, self._tasks)

        self._tasks.start_soon(accept, self._accepting)
