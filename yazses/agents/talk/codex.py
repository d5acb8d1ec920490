"""Send a user's message to a running Codex, through the server that its terminals share.

`codex queue` does the same, but takes the words as an argument, which other users could read.
"""

import json
import logging
from typing import Any

import anyio
from websockets.asyncio.client import ClientConnection, unix_connect
from websockets.exceptions import WebSocketException

from yazses import __version__
from yazses.faults import Fault, YazsesError

log = logging.getLogger(__name__)

TIMEOUT_S = 5
_QUIET = logging.Logger("websockets", logging.CRITICAL)
"""The library would log the start of each message."""


async def send(socket: str, thread: str, text: str) -> bool:
    """Return False if the message has surely not arrived, so that another way may be tried."""
    client = {"name": "yazses", "version": __version__}
    message = {"threadId": thread, "input": [{"type": "text", "text": text}]}
    is_sent = False
    if not await anyio.Path(socket).is_socket():
        return False
    try:
        with anyio.fail_after(TIMEOUT_S):
            async with unix_connect(socket, compression=None, logger=_QUIET) as server:
                await _call(server, "initialize", {"clientInfo": client})
                await server.send(json.dumps({"method": "initialized"}))
                is_sent = True
                return "result" in await _call(server, "turn/start", message)
    except (OSError, ValueError, WebSocketException) as error:
        log.info("Codex's server did not take a message: %s", type(error).__name__)
        if is_sent:
            raise YazsesError(Fault.REPLY_NOT_SENT) from error
    return False


async def _call(server: ClientConnection, method: str, params: dict[str, Any]) -> Any:
    await server.send(json.dumps({"id": method, "method": method, "params": params}))
    while (message := json.loads(await server.recv())).get("id") != method:
        pass
    return message
